#include "cli/manual.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

namespace corella::cli {
namespace {

constexpr const char* kOpening =
    R"(.TH CORELLA 1 "" "Corella )" CORELLA_VERSION R"(" "User Commands"
.SH NAME
corella \- GPU solver and miner for Cuckatoo (Grin, MWC), and solver for Cuckaroo (Tari)
.SH SYNOPSIS
.B corella
.I COMMAND
.RI [ FLAGS ]
.SH DESCRIPTION
Corella mines Grin (C32) and MWC (C31) on CUDA and OpenCL devices, and verifies every proof on the
CPU. Flags without a command are those of \fBmine\fR. Results go to standard output, and the log to
standard error. Every command takes \fB\-\-help\fR. Defaults are given in parentheses.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 when done, 1 on failure or an invalid proof, 2 on wrong usage, and 42 when \-\-watchdog exit meets a dead card.
.SH ENVIRONMENT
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

std::string manual_page(std::span<const ManualEntry> commands) {
  std::string page = kOpening;
  for (const auto& [help, flags] : commands) {
    page += formatted(".SS corella {}\n{}.\n.PP\n.RS\n.EX\n", help.name, roff(help.summary));
    for (const auto& example : split(help.examples, "\n")) page += roff(example) + '\n';
    page += ".EE\n.RE\n";
    for (const auto& flag : flags) {
      page +=
          formatted(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(join(split(flag.names, ","), ", ")),
                    roff(flag.placeholder), roff(flag.help));
    }
  }
  return page + kClosing;
}

}  // namespace corella::cli
