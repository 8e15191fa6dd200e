#include "config/device_settings.hpp"

#include "config/field.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

constexpr unsigned kMostRounds = 10'000;
constexpr std::array<std::string_view, 3> kThermometers{"edge", "junction", "memory"};

Thermometer parse_thermometer(std::string_view text) {
  const auto* const found = std::ranges::find(kThermometers, lower_case(trimmed(text)));
  if (found != kThermometers.end()) return static_cast<Thermometer>(found - kThermometers.begin());
  throw Error{Fault::usage, "--tmode: choose edge, junction or memory."};
}

SettingTable table_of(DeviceSettings& device) {
  SettingTable table;
  device.declare_memory(table);
  device.declare_plan(table);
  device.declare_intensity(table);
  device.declare_sensors(table);
  return table;
}

void for_each_that_is_set(DeviceSettings device,
                          const std::function<void(const Setting&, const Json&)>& visit) {
  DeviceSettings usual;
  const Json defaults = table_of(usual).shown();
  for (const SettingTable table = table_of(device); const Setting& row : table.rows()) {
    if (const Json value = row.show(); value != defaults[row.member]) visit(row, value);
  }
}

}  // namespace

void DeviceSettings::declare_memory(SettingTable& table) {
  field(table, "--memory", "SIZE", "Allocate at most this on the device, such as 11GiB",
        memory_bytes, parse_size)
      .shown_as("memory_bytes");
}

void DeviceSettings::declare_plan(SettingTable& table) {
  field(table, "--keepfree", "MIB", "Leave this much of the device's memory to other programs",
        kept_free_bytes, parse_mebibytes)
      .shown_as("keepfree_bytes")
      .basic();
  field(table, "--shared-memory", "SIZE", "Use at most this much shared memory, such as 48KiB",
        shared_memory_bytes, parse_size)
      .shown_as("shared_memory_bytes");
  field(table, "--imitate", "sm_75|sm_86|sm_89",
        "Run within a GeForce card's limits, to measure its plan", imitated,
        [](const auto&, std::string_view text) { return lower_case(trimmed(text)); });
  field(table, "--rounds", "N", "Trim for exactly N rounds, with no screen", rounds,
        whole_number(1, kMostRounds));
  field(table, "--tuning", "NAME=VALUE,...", "Override launch shapes and plan settings", tuning,
        as_typed);
  field(table, "--keep-kernels", "FOLDER", "Leave each kernel's source, PTX and compiler log there",
        keep_folder, as_typed);
  table.toggle("--line-info", "Compile with line numbers, for profilers and sanitizers", line_info);
}

void DeviceSettings::declare_intensity(SettingTable& table) {
  field(table, "--intensity", "1..100", "Work for this percentage of the time (100)", intensity,
        whole_number(1, kFullIntensity));
}

void DeviceSettings::declare_sensors(SettingTable& table) {
  Setting& row = table.value("--tmode", "edge|junction|memory",
                             "The sensor that gives a card's temperature (edge)",
                             [this](const auto& text) { thermometer = parse_thermometer(text); });
  row.shown_as("tmode", [this] { return kThermometers.at(static_cast<std::size_t>(thermometer)); })
      .take = [&row](const Json& name) { row.set(name); };
  table.toggle("--nvml", "Read NVIDIA's sensors (on)", uses_nvml);
}

std::string DeviceSettings::json() const {
  Json object = Json::object();
  for_each_that_is_set(*this,
                       [&](const Setting& row, const Json& value) { object[row.member] = value; });
  return json_text(object);
}

void DeviceSettings::take(std::string_view json) {
  const Json object = Json::parse(json);
  for (const SettingTable table = table_of(*this); const Setting& row : table.rows()) {
    try {
      if (object.contains(row.member) && !object[row.member].is_null())
        row.take(object[row.member]);
    } catch (const std::exception&) {
      throw Error{Fault::protocol, "the setting \"{}\" has the wrong type or value", row.member};
    }
  }
  if (intensity < 1 || intensity > kFullIntensity || rounds > kMostRounds)
    throw Error{Fault::protocol, R"(the setting "intensity" or "rounds" is out of its range)"};
}

std::vector<std::string> DeviceSettings::flags() const {
  std::vector<std::string> words;
  for_each_that_is_set(*this, [&](const Setting& row, const Json& value) {
    const auto text = value.is_string() ? value.get<std::string>() : json_text(value);
    words.insert(words.end(),
                 {row.flags[0], text + (row.member.ends_with("_bytes") && value != 0 ? "B" : "")});
  });
  return words;
}

}  // namespace corella
