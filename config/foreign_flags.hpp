#pragma once

#include <map>

#include "config/setting.hpp"

namespace corella {

// What `mine` makes of the flags of lolMiner, GMiner and XMRig that it has no setting for.
class ForeignFlags {
 public:
  void declare(SettingTable& table);

  // Throws a usage Error that names all those given that cannot be honoured.
  void refuse_if_harmful() const;
  // Logs one line about those given that cannot matter here.
  void note_passed_over() const;

 private:
  std::vector<std::string> passed_over_;
  std::map<std::string, std::vector<std::string>> refused_;  // by the reason
};

// The word up to any "=".
[[nodiscard]] std::string name_in(const std::string& word);
// What would be the first word's value, if that is a flag which takes one.
[[nodiscard]] std::string value_after(std::span<const std::string> words);

// The flag that `name` stands for, before this value and among these words. Some letters mean one
// thing to one miner, and another to the next. Throws a usage Error.
[[nodiscard]] std::string respelt(const std::string& name, const std::string& value,
                                  std::span<const std::string> words);

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// Corella does not mine from these two files. Each gets a usage Error with the equal command.
// Each name has its section before it, as in "mining.stratum_server_addr".
[[noreturn]] void refuse_grin_miner_file(const std::string& file, const NamedValues& items);

// A profile in lolMiner's JSON file.
[[noreturn]] void refuse_profile(const std::string& file, const std::string& profile);

}  // namespace corella
