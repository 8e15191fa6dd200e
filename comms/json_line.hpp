#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "pow/graph.hpp"

// JSON from peers that cannot be trusted. For comms/ alone: the header is heavy.
namespace corella::json_line {

using Json = nlohmann::json;

inline constexpr int kDeepest = 16;

// Nothing unless the line is one object, nested no deeper than kDeepest.
[[nodiscard]] std::optional<Json> parse_object(std::string_view line);

[[nodiscard]] std::string dump(const Json& value);

// Absent, null and mistyped members are alike: they give null, or nothing.
[[nodiscard]] const Json& member(const Json& object, const char* name);
[[nodiscard]] std::optional<std::uint64_t> number(const Json& object, const char* name);
[[nodiscard]] std::optional<std::string> text(const Json& object, const char* name);
[[nodiscard]] std::optional<Proof> proof(const Json& object, const char* name);

}  // namespace corella::json_line
