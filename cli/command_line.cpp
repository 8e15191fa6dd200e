#include "cli/command_line.hpp"

#include "config/values.hpp"
#include "support/error.hpp"

namespace corella::cli {
namespace {

// Where a script's variable was empty, CLI11 would take the next flag for the missing value. A
// letter with no value of its own is no flag, though: a login may be "-w".
void refuse_flag_for_value(const Flags& flags, std::span<const std::string> words) {
  const auto name = name_in(words[1]);
  const bool has_value = words.size() > 2 && !words[2].starts_with('-');
  if (!flags.what_follows(name) || (name.size() == 2 && !has_value)) return;
  throw Error{Fault::usage,
              "{0} has no value: the next word is the flag {1}. Give it one, or write {0}= for an "
              "empty one.",
              words[0], name};
}

}  // namespace

std::string name_in(const std::string& word) { return word.substr(0, word.find('=')); }

std::string value_after(std::span<const std::string> words) {
  const auto equals = words[0].find('=');
  if (equals != std::string::npos) return words[0].substr(equals + 1);
  return words.size() > 1 ? words[1] : "";
}

std::vector<std::string> plain_words(const Flags& flags, std::span<const std::string> words) {
  std::vector<std::string> plain;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    auto name = name_in(word);
    const bool is_joined = name != word;
    const bool is_last = index + 1 == words.size();
    const auto value = value_after(words.subspan(index));

    if (name.size() > 2 && flags.what_follows("-" + name))
      throw Error{Fault::usage, "{0} needs two dashes. Write -{0}.", name};  // -user is not -u ser
    if (flags.respeller() != nullptr) name = flags.respeller()(name, value, words);

    const auto takes = flags.what_follows(name);
    const auto is_on = takes == Flags::Takes::nothing ? to_switch(value) : std::nullopt;
    if (is_on) {
      plain.push_back(formatted("{}={}", name, *is_on));
      if (!is_joined) ++index;
    } else if (takes == Flags::Takes::a_value && (is_joined || !is_last)) {
      if (!is_joined) refuse_flag_for_value(flags, words.subspan(index++));
      plain.insert(plain.end(), {name, value});
    } else {
      plain.push_back(is_joined ? formatted("{}={}", name, value) : name);
    }
  }
  return plain;
}

}  // namespace corella::cli
