#pragma once

#include <fmt/core.h>

#include <string>

namespace corella {

[[nodiscard]] std::string format_erased(fmt::string_view pattern, fmt::format_args args);

// fmt::format, with its engine compiled once rather than in every file.
template <class... Args>
[[nodiscard]] std::string formatted(fmt::format_string<Args...> pattern, Args&&... args) {
  return format_erased(pattern, fmt::make_format_args(args...));
}

}  // namespace corella
