#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "support/error.hpp"
#include "support/log.hpp"

namespace corella::cli {

void Flags::value(const std::string& names, const std::string& placeholder, const std::string& help,
                  const Setter& set) {
  app_->add_option_function<std::string>(names, set, help)->type_name(placeholder)->group(section_);
}

void Flags::repeated(const std::string& names, const std::string& placeholder,
                     const std::string& help, Setter add, const std::string& implied) {
  const auto add_each = [add = std::move(add), implied](const CLI::results_t& values) {
    for (const auto& value : values) add(value.empty() ? implied : value);
    return true;
  };
  app_->add_option(names, add_each, help)
      ->type_name(placeholder)
      ->group(section_)
      ->type_size(implied.empty() ? 1 : 0, 1)
      ->take_all();
}

void Flags::toggle(const std::string& names, const std::string& help, bool& target) {
  app_->add_flag(names, target, help)->group(section_);
}

void Flags::refuse(const std::string& names, const std::string& hint) {
  const auto complain = [hint](const CLI::results_t&) -> bool {
    throw Error{Fault::usage, "{}", hint};
  };
  app_->add_option(names, complain)->expected(0, 1)->take_all()->group("");
}

Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands, int argc,
                         const char* const* argv) {
  CLI::App app{"Corella: a GPU solver and miner for Cuckatoo Cycle (Grin, MWC).", "corella"};
  app.ignore_case();
  app.option_defaults()->ignore_case();
  app.set_version_flag("--version", "corella " CORELLA_VERSION);
  app.footer("Try `corella mine --demo`, or `corella COMMAND --help`.");
  app.require_subcommand(0, 1);

  Command* chosen = nullptr;
  bool verbose = false;
  for (const auto& command : commands) {
    const auto help = command->help();
    CLI::App* const subcommand = app.add_subcommand(help.name, help.summary);
    subcommand->footer(formatted("Example:\n  {}", help.example));
    subcommand->preparse_callback([&](std::size_t) { chosen = command.get(); });
    subcommand->add_flag("--verbose", verbose, "Log in more detail");
    Flags flags{*subcommand};
    command->declare(flags);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    // Only a flag's name: a stray word may be a password.
    auto first = app.remaining(true).at(0);
    if (chosen != nullptr && !first.starts_with('-')) first = "a word without a flag";
    throw Error{Fault::usage, "{} is not expected here. See `corella {}--help`.",
                first.substr(0, first.find('=')),
                chosen != nullptr ? formatted("{} ", chosen->help().name) : ""};
  } catch (const CLI::ParseError& error) {
    throw Error{Fault::usage, "{}. See --help.", error.what()};
  }
  if (chosen == nullptr) throw Error{Fault::usage, "name a command.\n{}", app.help()};
  if (verbose) log::set_level(log::Level::debug);
  return chosen;
}

}  // namespace corella::cli
