#pragma once

#include <filesystem>

// Only paths.cpp knows these, so that the other files compile alike in every checkout.
namespace corella::test {

[[nodiscard]] std::filesystem::path tests_folder();
[[nodiscard]] std::filesystem::path vectors_file();
[[nodiscard]] std::filesystem::path prebuilt_kernels_file();  // empty but in a package's build
[[nodiscard]] std::filesystem::path amd_libraries();

}  // namespace corella::test
