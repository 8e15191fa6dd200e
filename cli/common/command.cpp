#include "cli/common/command.hpp"

#include <CLI/CLI.hpp>

#include "cli/common/command_line.hpp"
#include "cli/common/manual.hpp"
#include "config/settings.hpp"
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
    // It names only a flag: a stray word may be a password.
    const auto word = app.remaining().at(0);
    const auto length = word.starts_with("--") ? word.find_first_of("= \t") : 2;
    const auto name = word.starts_with('-') ? word.substr(0, length) : "a word without a flag";
    const auto meant = name.starts_with("--") ? table.likely_meant_by(name) : std::nullopt;
    throw Error{Fault::usage, "{} is not expected here.{} See `corella {} --help`.", name,
                meant ? formatted(" The nearest is {}.", *meant) : "", command.help().name};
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
      entries += manual_entry(command->help(), table_of(*command, level));
    return print_line(manual_page(entries)), nullptr;
  }
  // Flags without a command are for `mine`, as in other miners.
  const auto name = first.starts_with('-') ? "mine" : first;
  const auto chosen = std::ranges::find_if(
      commands, [&](const auto& command) { return command->help().name == name; });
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
      return print_line(help_of(command.help(), table, flag == "--help-all" || name != "mine")),
             nullptr;
    if (takes_a_value(table, *word) && word + 1 != words.end()) ++word;
  }
  command.take(table, assignments_in(words, table, command));
  if (level != log::Level::info) log::set_level(level);
  return &command;
}

}  // namespace corella::cli
