#include <algorithm>
#include <array>
#include <cstdio>
#include <new>

#include "cli/common/command.hpp"
#include "console/output.hpp"
#include "gpu/cuda/prebuilt.hpp"
#include "platform/console.hpp"

// The assembler takes a file of megabytes in at once, where the compiler would need minutes.
asm(".data\n"
    "prebuilt_kernels: .incbin \"" PREBUILT_KERNELS
    "\"\n"
    "prebuilt_kernels_end:\n"
    ".text");
extern "C" const char prebuilt_kernels, prebuilt_kernels_end;

namespace {

constexpr const char* kHowToStart =
    "Corella mines Grin and MWC, and needs to be told your pool and your login.\n\n"
    "1. In Corella's folder, right-click mine_grin.bat or mine_mwc.bat, and choose Edit.\n"
    "2. Put in your pool and your login, and save the file.\n"
    "3. Double-click it.\n\n"
    "To try your card first, double-click report.bat. In a terminal, corella --help tells more.\n\n"
    "Press Enter to close this window.";

}  // namespace

int main(int argc, char** argv) {
  using namespace corella;
  try {
    platform::prepare_console();
    if (argc == 1 && platform::console_goes_with_process()) {
      print_line(kHowToStart);
      std::getchar();
      return 0;
    }
    gpu::cuda::PrebuiltKernels::adopt({&prebuilt_kernels, &prebuilt_kernels_end});
    const std::array commands{cli::mine_command(),     cli::devices_command(), cli::bench_command(),
                              cli::report_command(),   cli::tune_command(),    cli::solve_command(),
                              cli::fidelity_command(), cli::verify_command(),  cli::pool_command(),
                              cli::worker_command()};
    cli::Command* const command =
        cli::parse_arguments(commands, {argv + std::min(argc, 1), argv + argc});
    if (command == nullptr) return 0;
    return command->run();
  } catch (const Error& error) {
    return complain(error);
  } catch (const std::bad_alloc&) {
    return complain(
        {Fault::out_of_memory, "out of host memory. Stop other programs, or raise --rounds."});
  } catch (const std::exception& error) {
    return complain({Fault::system, "{}", error.what()});
  }
}
