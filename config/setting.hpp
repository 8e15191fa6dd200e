#pragma once

#include <deque>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace corella {

// What the command line, a variable or a file gives for one setting.
struct Assignment {
  std::string name;                 // in lower case, with hyphens between its words
  std::vector<std::string> values;  // as they would be typed; none for null
  std::string place;                // "FILE:LINE" or a variable's name; empty on the command line
  bool has_boolean = false;
  bool may_repeat = true;  // its name, which a JSON object's may not
};

// "API_Port" and "--api-port" are both "api-port".
[[nodiscard]] std::string setting_name_of(std::string_view key);

// An unknown name, less what may be a value that has run into it: "--pass:x" is "--pass...".
[[nodiscard]] std::string quotable_name(std::string_view name);

// One row of a table. Flags, variables, files, the help, --dry-run, a reload and the workers all go
// by it, and know a setting in no other way.
struct Setting {
  enum class Form : std::uint8_t {
    value,
    list,      // of words, which `set` gets joined by commas
    repeated,  // `set` gets each
    toggle,    // on if it stands alone
    foreign,   // another miner's, with any values or none
  };
  using Json = nlohmann::ordered_json;

  // The rest of a row is said by calling these in a chain.
  Setting& in_form(Form chosen) { return form = chosen, *this; }
  Setting& implies(std::string value) { return implied = std::move(value), *this; }
  Setting& replaces(std::vector<std::string> others) { return replaced = std::move(others), *this; }
  Setting& basic() { return is_basic = true, *this; }
  Setting& secret() { return is_secret = true, *this; }
  Setting& reloaded() { return is_reloaded = true, *this; }
  Setting& shown_as(std::string shown) { return member = std::move(shown), *this; }
  Setting& shown_as(std::string shown, std::function<Json()> value);

  [[nodiscard]] std::string name() const { return setting_name_of(flags.front()); }
  [[nodiscard]] std::string variable() const;

  std::vector<std::string> flags;  // its own, and then other names for it
  std::string placeholder;
  std::string help;
  std::string group;  // of the help, which leaves out a row without one
  std::function<void(const std::string&)> set;
  Form form = Form::value;
  std::string implied;                // its value where it stands alone
  std::vector<std::string> replaced;  // settings of a file that give way to it
  bool is_basic = false;              // the short help lists it
  bool is_secret = false;
  bool is_reloaded = false;
  std::string member;          // of --dry-run that shows it; none if it is an order and no setting
  std::function<Json()> show;  // unless another row shows that member
  std::function<void(const Json&)> take;  // the reverse, where a worker gets it
};

class SettingTable {
 public:
  // Rows from here on are listed under `title`.
  void section(std::string title) { section_ = std::move(title); }
  // `flags` is like "--device,--devices,-d". Rows are applied in the order in which they are added.
  Setting& value(std::string_view flags, std::string placeholder, std::string help,
                 std::function<void(const std::string&)> set);
  Setting& toggle(std::string_view flags, std::string help, bool& target);
  // A toggle that means the opposite of the last row, and is left out of the help.
  void opposite(std::string_view flags, bool& target);

  [[nodiscard]] const std::deque<Setting>& rows() const { return rows_; }
  // By any of its flags, or by such a flag's name. Null if there is none.
  [[nodiscard]] const Setting* find(std::string_view flag) const;
  // The long flag that `flag` is likely a typo of, if any.
  [[nodiscard]] std::optional<std::string> likely_meant_by(std::string_view flag) const;

  // These two throw a usage Error that gives the assignment's place.
  // Gives each assignment its row's own name.
  [[nodiscard]] std::vector<Assignment> resolved(std::vector<Assignment> given) const;
  void apply(std::span<const Assignment> resolved) const;

  [[nodiscard]] Setting::Json shown() const;

 private:
  std::string section_ = "Options";
  std::deque<Setting> rows_;
};

}  // namespace corella
