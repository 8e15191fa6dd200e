#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

// A target takes any bytes as far into Corella as they can get. It throws, or trips a sanitizer,
// if that does more than refuse them.
namespace corella::fuzz {

void stratum_lines(std::string_view input);
void worker_lines(std::string_view input);
void proxy_replies(std::string_view input);
void control_request(std::string_view input);
void value(std::string_view input);
void command_line(std::string_view input);
void config_file(std::string_view input);
void foreign_file(std::string_view input);
void batch_line(std::string_view input);
void tuning_file(std::string_view input);
void cache_entry(std::string_view input);

struct Target {
  std::string_view name;  // also of its folder in corpus/
  void (*run)(std::string_view input);
};

inline constexpr std::array kTargets{
    Target{"stratum", stratum_lines}, Target{"worker", worker_lines},
    Target{"values", value},          Target{"flags", command_line},
    Target{"config", config_file},    Target{"tuning", tuning_file},
    Target{"cache", cache_entry},     Target{"foreign", foreign_file},
    Target{"proxy", proxy_replies},   Target{"control", control_request},
    Target{"batch", batch_line}};

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error{promise};
}

}  // namespace corella::fuzz
