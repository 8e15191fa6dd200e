#pragma once

#include "config/setting.hpp"
#include "config/values.hpp"
#include "support/clock.hpp"
#include "support/json.hpp"

// Rows whose value is one field. For the files that define rows alone: the header is heavy.
namespace corella {

template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;

// Empty text is null, and a time is in seconds.
template <class T>
[[nodiscard]] Json json_of(const T& value) {
  if constexpr (IsOptional<T>) {
    return value ? json_of(*value) : Json();
  } else if constexpr (std::same_as<T, Duration>) {
    return in_seconds(value);
  } else if constexpr (std::same_as<T, std::string>) {
    return text_or_null(value);
  } else {
    return value;
  }
}

template <class T>
void read_json(const Json& json, T& value) {
  if constexpr (IsOptional<T>) {
    read_json(json, value.emplace());
  } else if constexpr (std::same_as<T, Duration>) {
    value = from_seconds(json);
  } else {
    json.get_to(value);
  }
}

// `parse` takes the flag, for its errors, and the text.
template <class T>
Setting& field(SettingTable& table, std::string_view flags, std::string placeholder,
               std::string help, T& value, auto parse) {
  Setting& row = table.value(flags, std::move(placeholder), std::move(help), {});
  row.set = [&row, &value, parse](const std::string& text) { value = parse(row.flags[0], text); };
  row.take = [&value](const Json& json) { read_json(json, value); };
  return row.shown_as(join(split(row.name(), "-"), "_"), [&value] { return json_of(value); });
}

[[nodiscard]] inline std::string as_typed(std::string_view /*flag*/, std::string_view text) {
  return std::string{text};
}

[[nodiscard]] inline auto whole_number(unsigned least, unsigned most) {
  return [=](std::string_view flag, std::string_view text) {
    return static_cast<unsigned>(parse_integer(flag, text, least, most));
  };
}

}  // namespace corella
