#include "comms/worker_protocol.hpp"

#include <array>

#include "comms/json_line.hpp"
#include "support/error.hpp"

namespace corella::protocol {

// The first stands in for any that a later revision adds.
NLOHMANN_JSON_SERIALIZE_ENUM(Activity, {{Activity::idle, "idle"},
                                        {Activity::starting, "starting"},
                                        {Activity::mining, "mining"}})

namespace {

using json_line::Json;

// In the order of Message's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Message>> kTypes{
    "unknown",  "hello",     "devices", "ready", "progress", "log",  "switched",
    "solution", "exhausted", "welcome", "job",   "pause",    "error"};

// Each message lists its members once, for reading and for writing.
void members(Unknown& /*message*/, auto /*each*/) {}
void members(Pause& /*message*/, auto /*each*/) {}
void members(Hello& message, auto each) {
  each("version", message.version);
  each("token", message.token);
}
void members(Device& device, auto each) {
  each("id", device.id);
  each("name", device.name);
  each("memory_bytes", device.memory_bytes);
  each("gpu", device.gpu);
  each("pci_address", device.pci_address);
  each("vendor", device.vendor);
  each("integrated", device.integrated);
}
void members(Devices& message, auto each) {
  each("devices", message.devices);
  each("absent", message.absent);
}
void members(Ready& message, auto each) {
  each("device", message.device);
  each("name", message.name);
  each("plan", message.plan);
  each("puzzle", message.puzzle);
}
void members(Progress& message, auto each) {
  each("state", message.state);
  each("graphs", message.graphs);
  each("abandoned_graphs", message.abandoned_graphs);
  each("dropped_edges", message.dropped_edges);
  each("celsius", message.celsius);
  each("fan_percent", message.fan_percent);
  each("watts", message.watts);
}
void members(Log& message, auto each) {
  each("level", message.level);
  each("message", message.message);
}
void members(Switched& message, auto each) {
  each("job", message.job);
  each("milliseconds", message.milliseconds);
}
void members(Solution& message, auto each) {
  each("job", message.job);
  each("nonce", message.nonce);
  each("proof", message.proof);
}
void members(Exhausted& message, auto each) { each("job", message.job); }
void members(Welcome& message, auto each) {
  each("version", message.version);
  each("edge_bits", message.edge_bits);
  each("proof_size", message.proof_size);
  each("send_log", message.send_log);
  each("pci_address", message.pci_address);
  each("puzzle", message.puzzle);
  each("settings", message.settings);
}
void members(Job& message, auto each) {
  each("id", message.id);
  each("pre_pow", message.pre_pow);
  each("first_nonce", message.first_nonce);
  each("nonce_count", message.nonce_count);
  each("new_tip", message.new_tip);
  each("keys", message.keys);
}
void members(Failure& message, auto each) {
  each("kind", message.kind);
  each("message", message.message);
}

template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
Json written(T& value) {
  if constexpr (std::same_as<T, Bytes>) {
    return to_hex(value);
  } else if constexpr (std::same_as<T, JsonObject>) {
    return Json::parse(value.text);
  } else if constexpr (Optional<T>) {
    return value ? written(*value) : Json{};
  } else if constexpr (List<T>) {
    Json list = Json::array();
    for (auto& element : value) list.push_back(written(element));
    return list;
  } else if constexpr (std::is_aggregate_v<T>) {
    Json object = Json::object();
    members(value, [&](const char* name, auto& field) {
      if (auto json = written(field); !json.is_null()) object[name] = std::move(json);
    });
    return object;
  } else {
    return value;
  }
}

template <class T>
void read(const Json& json, const char* name, T& value) {
  const auto require = [&](bool fits) {
    if (!fits)
      throw Error{Fault::protocol, "a message's \"{}\" is missing or has the wrong type", name};
  };
  if constexpr (std::same_as<T, Bytes>) {
    const auto bytes = json.is_string() ? from_hex(json.get<std::string>()) : std::nullopt;
    require(bytes.has_value());
    value = bytes.value_or(Bytes{});
  } else if constexpr (std::same_as<T, JsonObject>) {
    require(json.is_object());
    value.text = json_line::dump(json);
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read(json, name, value.emplace());
  } else if constexpr (List<T>) {
    require(json.is_array());
    for (const Json& element : json) read(element, name, value.emplace_back());
  } else if constexpr (std::is_aggregate_v<T>) {
    members(value, [&](const char* inner, auto& field) {
      read(json_line::member(json, inner), inner, field);
    });
  } else {
    if constexpr (std::same_as<T, bool>) {
      require(json.is_boolean());
    } else if constexpr (std::unsigned_integral<T>) {
      // The library would wrap a negative number, and round a nonce sent as a double.
      require(json.is_number_unsigned() && std::in_range<T>(json.get<std::uint64_t>()));
    } else if constexpr (std::signed_integral<T>) {
      require(json.is_number_integer());
    } else {
      require(std::floating_point<T> ? json.is_number() : json.is_string());
    }
    json.get_to(value);
  }
}

template <std::size_t... Index>
Message blank_of_type(std::string_view type, std::index_sequence<Index...> /*all*/) {
  Message message;
  ((type == kTypes[Index] ? static_cast<void>(message.emplace<Index>()) : void()), ...);
  return message;
}

}  // namespace

Welcome Welcome::to(const Puzzle& puzzle) {
  return {
      .edge_bits = puzzle.edge_bits, .proof_size = puzzle.proof_size, .puzzle = name_of(puzzle)};
}

Puzzle Welcome::asked() const {
  const auto named = puzzle_of_size(edge_bits, puzzle);
  if (!named || proof_size == 0 || proof_size % 2 != 0) {
    throw Error{Fault::protocol,
                "the master must ask for a puzzle from C10 to C32 or from CR10 to CR29, with as "
                "many edge bits and an even proof size"};
  }
  return {edge_bits, proof_size, named->family};
}

std::string encode(const Message& message) {
  Json json = std::visit([](auto alternative) { return written(alternative); }, message);
  json["type"] = kTypes.at(message.index());
  return json_line::dump(json);
}

Message decode(std::string_view line) {
  const auto json = json_line::parse_object(line);
  const auto type = json ? json_line::text(*json, "type") : std::nullopt;
  if (!json || !type) throw Error{Fault::protocol, "a line is not a JSON object with a \"type\""};
  Message message = blank_of_type(*type, std::make_index_sequence<kTypes.size()>{});
  std::visit([&](auto& alternative) { read(*json, "type", alternative); }, message);
  return message;
}

}  // namespace corella::protocol
