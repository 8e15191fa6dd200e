#include "cli/common/command_line.hpp"

#include "config/foreign_flags.hpp"
#include "config/values.hpp"
#include "support/error.hpp"

namespace corella::cli {
namespace {

const Setting* row_of(const SettingTable& table, const std::string& flag) {
  const bool is_flag = flag.starts_with("--") || (flag.size() == 2 && flag[0] == '-');
  return is_flag ? table.find(flag) : nullptr;
}

// Where a script's variable was empty, CLI11 would take the next flag for the missing value. A
// letter with no value of its own is no flag, though: a login may be "-w".
void refuse_flag_for_value(const SettingTable& table, std::span<const std::string> words) {
  const auto name = name_in(words[1]);
  const bool has_value = words.size() > 2 && !words[2].starts_with('-');
  if (row_of(table, name) == nullptr || (name.size() == 2 && !has_value)) return;
  throw Error{Fault::usage,
              "{0} has no value: the next word is the flag {1}. Give it one, or write {0}= for an "
              "empty one.",
              words[0], name};
}

}  // namespace

std::vector<std::string> without_carriage_return(std::vector<std::string> words) {
  std::erase(words, "\r");
  for (auto& word : words) {
    if (word.ends_with('\r')) word.pop_back();
  }
  return words;
}

bool takes_a_value(const SettingTable& table, const std::string& word) {
  const Setting* const row = row_of(table, word);
  return row != nullptr && row->implied.empty() && row->form != Setting::Form::foreign;
}

std::vector<std::string> plain_words(const SettingTable& table,
                                     std::span<const std::string> words) {
  const bool knows_other_miners = table.find("--pool") != nullptr;
  std::vector<std::string> plain;
  for (std::size_t index = 0; index < words.size(); ++index) {
    auto name = name_in(words[index]);
    const bool is_joined = name != words[index];
    const auto value = value_after(words.subspan(index));
    if (name.size() > 2 && name[0] == '-' && name[1] != '-' && table.find(name) != nullptr)
      throw Error{Fault::usage, "{0} needs two dashes. Write -{0}.", name};  // -user is not -u ser
    if (knows_other_miners) name = respelt(name, value, words);

    const Setting* const row = row_of(table, name);
    if (row != nullptr) name = row->flags[0];
    const auto is_on =
        row != nullptr && row->form == Setting::Form::toggle ? to_switch(value) : std::nullopt;
    if (is_on) {
      plain.push_back(formatted("{}={}", name, *is_on));
      if (!is_joined) ++index;
    } else if (takes_a_value(table, name) && (is_joined || index + 1 < words.size())) {
      if (!is_joined) refuse_flag_for_value(table, words.subspan(index++));
      plain.insert(plain.end(), {name, value});
    } else {
      plain.push_back(is_joined ? formatted("{}={}", name, value) : name);
    }
  }
  return plain;
}

}  // namespace corella::cli
