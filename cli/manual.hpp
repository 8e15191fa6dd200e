#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace corella::cli {

struct ManualEntry {
  Command::Help help;
  std::vector<Flags::Description> flags;
};

// The man page, in roff.
[[nodiscard]] std::string manual_page(std::span<const ManualEntry> commands);

}  // namespace corella::cli
