#include "cli/common/manual.hpp"

#include <utility>

#include "support/format.hpp"
#include "support/text.hpp"

namespace corella::cli {
namespace {

constexpr const char* kOpening =
    R"(.TH CORELLA 1 "" "Corella )" CORELLA_VERSION R"(" "User Commands"
.SH NAME
corella \- GPU miner and solver for Cuckaroo (Tari) and Cuckatoo (Grin, MWC, Epic Cash)
.SH SYNOPSIS
.B corella
.I COMMAND
.RI [ FLAGS ]
.SH DESCRIPTION
Corella mines Tari (CR29), Grin (C32), MWC and Epic Cash (C31) on CUDA and OpenCL devices, and
verifies every proof on the CPU. Flags without a command are those of \fBmine\fR. Results go to standard output, and the log to
standard error. Every command takes \fB\-\-help\fR. Defaults are given in parentheses.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 when done, 1 on failure or an invalid proof, 2 on wrong usage, and 42 when \-\-watchdog exit meets a dead card.
.SH ENVIRONMENT
.TP
.B CORELLA_POOL, CORELLA_USER, ...
Each long flag of \fBmine\fR, in capitals. A flag beats them, and they beat the config file.
.TP
.B CORELLA_NVRTC
The path of the NVRTC library to load.
.TP
.B NO_COLOR
No colour in the log and the status.
.TP
.B SSL_CERT_DIR
A folder of further authorities for TLS to trust.
.TP
.B SSL_CERT_FILE
A file of the authorities that TLS trusts, in place of the system's.
.TP
.B XDG_CACHE_HOME
Compiled kernels are cached in its folder \fIcorella\fR (~/.cache).
.TP
.B XDG_CONFIG_HOME
Tunings are stored in its folder \fIcorella/tuning\fR (~/.config).
.SH SEE ALSO
The manual in \fIshare/doc/corella\fR, under the prefix that Corella is installed in.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '`') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string overview_of(std::span<const std::unique_ptr<Command>> commands) {
  std::string text =
      "Corella: a GPU miner and solver for Tari, Grin, MWC and Epic Cash.\nUsage: corella COMMAND "
      "[FLAGS]\n\n";
  for (const auto& command : commands)
    text += formatted("  {:<10}{}\n", command->help.name, command->help.summary);
  return text + "\nEach command takes -h or --help. Without one: -v or --version, and --man-page.";
}

std::string help_of(const Command::Help& command, const SettingTable& table, bool whole) {
  constexpr std::size_t kFlagColumns = 26;
  std::string text =
      formatted("{}.\n\n  {}\n", command.summary, join(split(command.examples, "\n"), "\n  "));
  std::string group;
  for (const Setting& row : table.rows()) {
    if (row.group.empty() || !(whole || row.is_basic)) continue;
    if (std::exchange(group, row.group) != row.group) text += formatted("\n{}:\n", group);
    auto flags = formatted("{} {}", whole ? join(row.flags, ",") : row.flags[0], row.placeholder);
    if (flags.size() >= kFlagColumns) flags += formatted("\n  {:{}}", "", kFlagColumns);
    text += formatted("  {:<{}}{}\n", flags, kFlagColumns, row.help);
  }
  return text + (whole ? "\n-h or --help prints the help."
                       : "\n--help-all lists every flag, and other miners' names for them.");
}

std::string manual_entry(const Command::Help& command, const SettingTable& table) {
  auto entry =
      formatted(".SS corella {}\n{}.\n.PP\n.RS\n.EX\n", command.name, roff(command.summary));
  for (const auto& example : split(command.examples, "\n")) entry += roff(example) + '\n';
  entry += ".EE\n.RE\n";
  for (const Setting& row : table.rows()) {
    if (!row.group.empty())
      entry += formatted(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(join(row.flags, ", ")),
                         roff(row.placeholder), roff(row.help));
  }
  return entry;
}

std::string manual_page(const std::string& entries) {
  return std::string{trimmed(kOpening + entries + kClosing)};
}

}  // namespace corella::cli
