#include "tests/paths.hpp"

namespace corella::test {

std::filesystem::path tests_folder() { return TESTS_FOLDER; }
std::filesystem::path vectors_file() { return VECTORS; }
std::filesystem::path prebuilt_kernels_file() { return PREBUILT_KERNELS; }
std::filesystem::path amd_libraries() { return AMD_LIBRARIES; }

}  // namespace corella::test
