#include <algorithm>
#include <array>
#include <new>

#include "cli/common/command.hpp"
#include "config/config_file.hpp"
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

using namespace corella;

int run(std::vector<std::string> arguments) {
  try {
    platform::prepare_console();
    if (arguments.empty() && platform::console_goes_with_process()) {
      hold_console_at_the_end();
      const auto config = usual_config_file();
      arguments = {std::filesystem::exists(config) ? "mine" : "setup", "--config", config.string()};
    }
    gpu::cuda::PrebuiltKernels::adopt({&prebuilt_kernels, &prebuilt_kernels_end});
    const std::array commands{cli::setup_command(), cli::mine_command(),     cli::devices_command(),
                              cli::bench_command(), cli::report_command(),   cli::tune_command(),
                              cli::solve_command(), cli::fidelity_command(), cli::verify_command(),
                              cli::pool_command(),  cli::worker_command()};
    cli::Command* const command = cli::parse_arguments(commands, arguments);
    return command != nullptr ? command->run() : 0;
  } catch (const Error& error) {
    return complain(error);
  } catch (const std::bad_alloc&) {
    return complain(
        {Fault::out_of_memory, "out of host memory. Stop other programs, or raise --rounds."});
  } catch (const std::exception& error) {
    return complain({Fault::system, "{}", error.what()});
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int status = run({argv + std::min(argc, 1), argv + argc});
  let_user_read();
  return status;
}
