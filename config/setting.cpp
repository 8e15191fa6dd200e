#include "config/setting.hpp"

#include <algorithm>
#include <cctype>

#include "config/values.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace corella {
namespace {

using Form = Setting::Form;

void at_place(const std::string& place, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (place.empty()) throw;
    throw Error{Fault::usage, "{}: {}", place, error.what()};
  }
}

// A list that was typed as "80, 70" has come as two words, with a comma of its own.
std::string joined_list(const std::vector<std::string>& words) {
  std::string list = words.at(0);
  for (std::size_t word = 1; word < words.size(); ++word)
    list +=
        (words[word - 1].ends_with(',') || words[word].starts_with(',') ? "" : ",") + words[word];
  return list;
}

void apply_to(const Setting& row, const Assignment& given) {
  const bool is_switch =
      row.form == Form::toggle || row.form == Form::foreign || row.placeholder == "on|off";
  if (given.has_boolean && !is_switch) {
    throw Error{Fault::usage, "{} takes a value, not true or false. Write null to leave it out.",
                row.flags[0]};
  }
  if (row.form == Form::list || row.form == Form::foreign)
    return row.set(joined_list(given.values));
  if (row.form == Form::value && row.implied.empty() && given.values.size() > 1)
    throw Error{Fault::usage, "{} takes one value, and is given several.", row.flags[0]};
  for (const std::string& value : given.values) row.set(value.empty() ? row.implied : value);
}

}  // namespace

std::string setting_name_of(std::string_view key) {
  return join(split(lower_case(key), "-_ "), "-");
}

std::string quotable_name(std::string_view name) {
  const auto lower = lower_case(name);
  std::size_t end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_");
  // Only the earliest of these words is the name's: a later one may be part of the value.
  const char* const pass = lower.find("pass") == lower.find("password") ? "password" : "pass";
  for (const std::string_view secret : {pass, "token"}) {
    if (const std::size_t start = lower.find(secret); start < end) end = start + secret.size();
  }
  return std::string{name.substr(0, end)} + (end < name.size() ? "..." : "");
}

Setting& Setting::shown_as(std::string shown, std::function<Json()> value) {
  show = std::move(value);
  return shown_as(std::move(shown));
}

std::string Setting::variable() const {
  std::string variable = "CORELLA_" + join(split(name(), "-"), "_");
  std::ranges::transform(variable, variable.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return variable;
}

Setting& SettingTable::value(std::string_view flags, std::string placeholder, std::string help,
                             std::function<void(const std::string&)> set) {
  return rows_.emplace_back(Setting{split(flags, ","), std::move(placeholder), std::move(help),
                                    section_, std::move(set)});
}

Setting& SettingTable::toggle(std::string_view flags, std::string help, bool& target) {
  Setting& row = value(flags, "", std::move(help), {}).in_form(Form::toggle).implies("on");
  row.set = [&row, &target](const auto& text) { target = parse_switch(row.flags[0], text); };
  row.take = [&target](const Json& value) { target = value; };
  return row.shown_as(join(split(row.name(), "-"), "_"), [&target] { return target; });
}

void SettingTable::opposite(std::string_view flags, bool& target) {
  Setting& row = toggle(flags, "", target).shown_as(rows_[rows_.size() - 2].member, {});
  row.set = [&row, &target](const auto& text) { target = !parse_switch(row.flags[0], text); };
  row.group.clear();
}

const Setting* SettingTable::find(std::string_view flag) const {
  const bool is_letter = flag.size() == 2 && flag[0] == '-';
  const auto wanted = is_letter ? lower_case(flag) : "--" + setting_name_of(flag);
  const auto row = std::ranges::find_if(rows_, [&](const Setting& each) {
    return std::ranges::any_of(each.flags, [&](std::string own) {
      std::ranges::replace(own, '_', '-');
      return own == wanted;
    });
  });
  return row == rows_.end() ? nullptr : &*row;
}

std::optional<std::string> SettingTable::likely_meant_by(std::string_view flag) const {
  std::vector<std::string> known;
  for (const Setting& row : rows_) {
    std::ranges::copy_if(row.flags, std::back_inserter(known), [&](const auto& own) {
      return !row.group.empty() && own.starts_with("--") && own != flag;
    });
  }
  return likely_meant(lower_case(flag), known);
}

std::vector<Assignment> SettingTable::resolved(std::vector<Assignment> given) const {
  for (auto next = given.begin(); next != given.end(); ++next) {
    at_place(next->place, [&] {
      const Setting* const row = find(next->name);
      if (row == nullptr) {
        const auto meant = likely_meant_by("--" + next->name);
        throw Error{Fault::usage, R"(there is no setting "{}". {})", quotable_name(next->name),
                    meant ? formatted(R"(The nearest is "{}".)", meant->substr(2))
                          : "The names are those of the long flags in --help-all."};
      }
      if (!next->may_repeat &&
          std::ranges::count(given.begin(), next, row->name(), &Assignment::name) > 0)
        throw Error{Fault::usage, R"("{}" is set twice. Put several values in one list.)",
                    next->name};
      next->name = row->name();
    });
  }
  std::erase_if(given, [](const Assignment& each) { return each.values.empty(); });
  return given;
}

void SettingTable::apply(std::span<const Assignment> resolved) const {
  for (const Setting& row : rows_) {
    std::optional<Assignment> whole;
    for (const auto name = row.name(); const Assignment& given : resolved) {
      if (given.name != name) continue;
      if (row.form == Form::repeated) {
        at_place(given.place, [&] { apply_to(row, given); });
      } else if (whole) {
        std::ranges::copy(given.values, std::back_inserter(whole->values));
      } else {
        whole = given;
      }
    }
    if (whole) at_place(whole->place, [&] { apply_to(row, *whole); });
  }
}

Json SettingTable::shown() const {
  Json all = Json::object();
  for (const Setting& row : rows_) {
    if (row.show && !row.member.empty()) all[row.member] = row.show();
  }
  return all;
}

}  // namespace corella
