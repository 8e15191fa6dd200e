#include "comms/json_line.hpp"

#include <algorithm>

namespace corella::json_line {

std::optional<Json> parse_object(std::string_view line) {
  bool too_deep = false;
  const auto watch_depth = [&](int depth, Json::parse_event_t, const Json&) {
    too_deep = too_deep || depth > kDeepest;
    return !too_deep;
  };
  Json value = Json::parse(line, watch_depth, false);
  if (too_deep || !value.is_object()) return std::nullopt;
  return value;
}

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, const char* name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

std::optional<std::uint64_t> number(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_number_unsigned()) return std::nullopt;
  return value.get<std::uint64_t>();
}

std::optional<std::string> text(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_string()) return std::nullopt;
  return value.get<std::string>();
}

std::optional<Proof> proof(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_number_unsigned))
    return std::nullopt;
  return value.get<Proof>();
}

}  // namespace corella::json_line
