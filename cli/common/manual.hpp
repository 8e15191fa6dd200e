#pragma once

#include "cli/common/command.hpp"

// The help and the man page, which the commands' tables give.
namespace corella::cli {

[[nodiscard]] std::string overview_of(std::span<const std::unique_ptr<Command>> commands);
// Unless it is `whole`, it has only the basic rows, each under its own flag alone.
[[nodiscard]] std::string help_of(const Command::Help& command, const SettingTable& table,
                                  bool whole);

// In roff.
[[nodiscard]] std::string manual_entry(const Command::Help& command, const SettingTable& table);
[[nodiscard]] std::string manual_page(const std::string& entries);

}  // namespace corella::cli
