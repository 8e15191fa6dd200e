#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <deque>

#include "cli/command_line.hpp"
#include "cli/manual.hpp"
#include "cli/output.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::cli {
namespace {

void declare_logging(Flags& flags, log::Level& level, bool& verbose) {
  flags.value("--log-level", "LEVEL", "debug, info, warning or error (info)",
              [&](const auto& text) {
                const auto named = log::level_named(lower_case(trimmed(text)));
                if (!named)
                  throw Error{Fault::usage, "--log-level: choose debug, info, warning or error."};
                level = *named;
              });
  flags.toggle("--verbose", "The same as --log-level debug", verbose);
  flags.overrides("--log-level", {"--verbose"});
}

// A script that was saved with CRLF leaves one at the end of the line.
std::vector<std::string> without_carriage_return(std::vector<std::string> words) {
  std::erase(words, "\r");
  for (auto& word : words) {
    if (word.ends_with('\r')) word.pop_back();
  }
  return words;
}

// Names only a flag: a stray word may be a password.
Error unexpected(const std::string& word, const Command* command, const Flags* flags) {
  if (command == nullptr) {
    return {Fault::usage, "{} is not expected here. See `corella --help`.", word};
  }
  const auto length = word.starts_with("--") ? word.find_first_of("= \t") : 2;
  const auto name = word.starts_with('-') ? word.substr(0, length) : "a word without a flag";
  const auto meant = name.starts_with("--") ? flags->likely_meant_by(name) : std::nullopt;
  const auto hint = meant ? formatted(" The nearest is {}.", *meant) : "";
  return {Fault::usage, "{} is not expected here.{} See `corella {} --help`.", name, hint,
          command->help().name};
}

}  // namespace

Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands,
                         const std::vector<std::string>& arguments) {
  CLI::App app{
      "Corella: a GPU solver and miner for Cuckatoo (Grin, MWC), and a solver for Cuckaroo (Tari).",
      "corella"};
  app.ignore_case();
  app.allow_windows_style_options(false);  // a login or a password may begin with a slash
  app.option_defaults()->ignore_case();
  app.set_version_flag("-v,--version", "corella " CORELLA_VERSION);
  const CLI::Option* const manual_wanted =
      app.add_flag("--man-page")->description("Print the man page, in roff");
  app.footer(
      "Examples:\n  corella mine --demo\n  corella --algo C32 --pool HOST:PORT --user WALLET.RIG\n"
      "  corella COMMAND --help");
  app.require_subcommand(0, 1);

  Command* chosen = nullptr;
  Flags* chosen_flags = nullptr;
  Invocation invocation{arguments};
  bool verbose = false;
  std::vector<std::string> words = without_carriage_return(arguments);
  // Flags without a command are for `mine`, as in other miners.
  if (!words.empty() && words[0].starts_with('-') &&
      app.get_option_no_throw(lower_case(words[0])) == nullptr)
    words.insert(words.begin(), "mine");
  std::deque<Flags> all_flags;
  for (const auto& command : commands) {
    const auto help = command->help();
    CLI::App* const subcommand = app.add_subcommand(help.name, help.summary);
    subcommand->footer("Examples:\n  " + join(split(help.examples, "\n"), "\n  "));
    Flags& flags = all_flags.emplace_back(*subcommand);
    subcommand->preparse_callback([&](std::size_t) {
      chosen = command.get();
      chosen_flags = &flags;
    });
    declare_logging(flags, invocation.log_level, verbose);
    command->declare(flags);
    if (!words.empty() && subcommand->check_name(words[0])) words = plain_words(flags, words);
  }

  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    throw unexpected(app.remaining(true).at(0), chosen, chosen_flags);
  } catch (const CLI::ParseError& error) {
    throw Error{Fault::usage, "{}. See --help.", error.what()};
  }
  if (manual_wanted->count() > 0) {
    std::vector<ManualEntry> manual;
    manual.reserve(commands.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
      manual.push_back({commands[i]->help(), all_flags[i].descriptions()});
    }
    print_line(trimmed(manual_page(manual)));
    return nullptr;
  }
  if (chosen == nullptr) throw Error{Fault::usage, "name a command.\n{}", app.help()};
  chosen_flags->apply_config_file();
  if (verbose) invocation.log_level = log::Level::debug;
  for (const CLI::Option* const option : app.get_subcommand(chosen->help().name)->get_options()) {
    if (option->count() > 0) invocation.values[option->get_name()] = option->results();
  }
  chosen->invocation = std::move(invocation);
  return chosen;
}

}  // namespace corella::cli
