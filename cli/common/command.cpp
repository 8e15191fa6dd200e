#include "cli/common/command.hpp"

#include <CLI/CLI.hpp>

#include "cli/common/manual.hpp"
#include "config/foreign_flags.hpp"
#include "config/settings.hpp"
#include "config/values.hpp"
#include "console/output.hpp"

namespace corella::cli {
namespace {

using Form = Setting::Form;

SettingTable table_of(Command& command, log::Level& level) {
  SettingTable table;
  command.declare(table);
  table.section("Log");
  if (table.find("--log-level") == nullptr) declare_log_level(table, level);
  return table;
}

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

// A script that was saved with CRLF leaves one at the end of the line.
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

// -user is not -u ser.
void refuse_single_dash(const SettingTable& table, const std::string& name) {
  if (name.size() > 2 && name[0] == '-' && name[1] != '-' && table.find(name) != nullptr)
    throw Error{Fault::usage, "{0} needs two dashes. Write -{0}.", name};
}

// The words as people type them, put so that CLI11 reads what they mean.
std::vector<std::string> plain_words(const SettingTable& table,
                                     std::span<const std::string> words) {
  const bool knows_other_miners = table.find("--pool") != nullptr;
  std::vector<std::string> plain;
  for (std::size_t index = 0; index < words.size(); ++index) {
    auto name = name_in(words[index]);
    const bool is_joined = name != words[index];
    const auto value = value_after(words.subspan(index));
    refuse_single_dash(table, name);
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

// It names only a flag: a stray word may be a password.
[[noreturn]] void refuse_stray(const std::string& word, const SettingTable& table,
                               const Command& command) {
  const auto length = word.starts_with("--") ? word.find_first_of("= \t") : 2;
  const auto name =
      word.starts_with('-') ? quotable_name(word.substr(0, length)) : "a word without a flag";
  const auto meant = name.starts_with("--") ? table.likely_meant_by(name) : std::nullopt;
  throw Error{Fault::usage, "{} is not expected here.{} See `corella {} --help`.", name,
              meant ? formatted(" The nearest is {}.", *meant) : "", command.help.name};
}

// The library only collects the values. The table gives them their meaning.
std::vector<Assignment> assignments_in(const std::vector<std::string>& words,
                                       const SettingTable& table, const Command& command) {
  CLI::App app;
  app.set_help_flag();
  app.allow_windows_style_options(false);  // a login or a password may begin with a slash
  app.option_defaults()->ignore_case()->take_all();
  for (const Setting& row : table.rows()) {
    const auto flags = join(row.flags, ",");
    CLI::Option* const option =
        row.form == Form::toggle ? app.add_flag(flags) : app.add_option(flags);
    if (row.form == Form::list || row.form == Form::foreign) {
      option->expected(row.form == Form::list ? 1 : 0, -1)->allow_extra_args();
    } else if (row.form != Form::toggle) {
      option->type_size(row.implied.empty() ? 1 : 0, 1);
    }
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ExtrasError&) {
    refuse_stray(app.remaining().at(0), table, command);
  } catch (const CLI::ParseError& error) {
    throw Error{Fault::usage, "{}. See --help.", error.what()};
  }
  std::vector<Assignment> given;
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* const option : app.parse_order()) {
    const auto& values = option->results();
    const std::size_t first = taken[option]++;
    const bool is_last =
        std::cmp_equal(taken[option], std::ranges::count(app.parse_order(), option));
    if (first < values.size())
      given.push_back(
          {table.find(option->get_name())->name(),
           {&values[first], is_last ? std::to_address(values.end()) : &values[first] + 1}});
  }
  return given;
}

}  // namespace

Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands,
                         const std::vector<std::string>& arguments) {
  std::vector<std::string> words = without_carriage_return(arguments);
  const auto first = lower_case(words.empty() ? "" : words[0]);
  log::Level level = log::Level::info;
  if (first == "-v" || first == "--version") return print_line("corella " CORELLA_VERSION), nullptr;
  if (first == "-h" || first == "--help") return print_line(overview_of(commands)), nullptr;
  if (first == "--man-page") {
    std::string entries;
    for (const auto& command : commands)
      entries += manual_entry(command->help, table_of(*command, level));
    return print_line(manual_page(entries)), nullptr;
  }
  // Flags without a command are for `mine`, as in other miners.
  const auto name = first.starts_with('-') ? "mine" : first;
  const auto chosen = std::ranges::find_if(
      commands, [&](const auto& command) { return command->help.name == name; });
  if (chosen == commands.end())
    throw Error{Fault::usage, "{}\n{}",
                words.empty() ? "name a command." : words[0] + " is not a command.",
                overview_of(commands)};
  if (name == first) words.erase(words.begin());

  Command& command = **chosen;
  const SettingTable table = table_of(command, level);
  words = plain_words(table, words);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto flag = lower_case(*word);
    if (flag == "-h" || flag == "--help" || flag == "--help-all")
      return print_line(help_of(command.help, table, flag == "--help-all" || name != "mine")),
             nullptr;
    if (takes_a_value(table, *word) && word + 1 != words.end()) ++word;
  }
  command.take(table, assignments_in(words, table, command));
  if (level != log::Level::info) log::set_level(level);
  return &command;
}

}  // namespace corella::cli
