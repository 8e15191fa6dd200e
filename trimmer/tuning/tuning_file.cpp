#include "trimmer/tuning/tuning_file.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr std::size_t kLargestFile = std::size_t{1} << 20;

// "cuda-nvidia-h100-80gb-hbm3.json"
std::string file_name_of(const gpu::DeviceInfo& device) {
  const auto id = to_string(device.id);
  const std::string& card = device.code_name.empty() ? device.name : device.code_name;
  auto name = lower_case(id.substr(0, id.find(':')) + " " + card);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  return join(split(name, " "), "-") + ".json";
}

// With only the settings that gained something, so that the others follow later releases.
Json to_json(const StoredTuning& stored, const Tuning& defaults) {
  const auto cap = [](std::uint64_t bytes) { return bytes == kUncapped ? Json{} : Json(bytes); };
  Json settings = Json::object();
  for (const auto& knob : tuning_knobs()) {
    const unsigned value = stored.tuning.*knob.value;
    if (value != defaults.*knob.value) settings[std::string{knob.name}] = value;
  }
  return {{"puzzle", name_of(stored.workload.puzzle)},
          {"edge_bits", stored.workload.puzzle.edge_bits},
          {"memory_bytes", cap(stored.workload.memory_cap)},
          {"shared_memory_bytes", cap(stored.workload.shared_memory_cap)},
          {"graphs_per_second", stored.graphs_per_second},
          {"release", CORELLA_VERSION},
          {"settings", settings}};
}

std::uint64_t count_in(const Json& entry, const char* key) {
  const Json& value = entry.at(key);
  if (!value.is_number_unsigned()) throw Error{Fault::usage, "\"{}\" is not a whole number.", key};
  return value;
}

Puzzle puzzle_in(const Json& entry) {
  const auto edge_bits = count_in(entry, "edge_bits");
  if (edge_bits < kMinEdgeBits || edge_bits > kMaxEdgeBits) {
    throw Error{Fault::usage, "\"edge_bits\" is not from {} to {}.", kMinEdgeBits, kMaxEdgeBits};
  }
  const auto puzzle = puzzle_of_size(
      edge_bits, entry.contains("puzzle") ? std::optional{entry.at("puzzle").get<std::string>()}
                                          : std::nullopt);
  if (!puzzle) throw Error{Fault::usage, "\"puzzle\" names none that has {} edge bits.", edge_bits};
  return *puzzle;
}

StoredTuning from_json(const Json& entry, Tuning tuning) {
  const auto cap = [&](const char* key) {
    return entry.at(key).is_null() ? kUncapped : count_in(entry, key);
  };
  const Puzzle puzzle = puzzle_in(entry);
  const Json& settings = entry.at("settings");
  std::vector<std::string> passed_over;
  for (const auto& setting : settings.get_ref<const Json::object_t&>()) {
    if (!is_knob(setting.first)) {
      passed_over.push_back(setting.first);
      continue;
    }
    const auto value = count_in(settings, setting.first.c_str());
    tuning = adjusted(tuning, formatted("{}={}", setting.first, value));
  }
  return {{puzzle, cap("memory_bytes"), cap("shared_memory_bytes")},
          tuning,
          entry.at("graphs_per_second"),
          passed_over,
          !entry.contains("release") || entry.at("release") != CORELLA_VERSION};
}

}  // namespace

std::vector<StoredTuning> parse_tunings(std::string_view text, const Tuning& defaults) {
  try {
    const auto file = Json::parse(text);
    if (const auto version = count_in(file, "version"); version != kVersion) {
      throw Error{Fault::usage, "it is of version {}, and this Corella reads version {}.", version,
                  kVersion};
    }
    std::vector<StoredTuning> tunings;
    for (const auto& entry : file.at("tunings")) tunings.push_back(from_json(entry, defaults));
    return tunings;
  } catch (const Json::exception& error) {
    throw Error{Fault::usage, "{}.", error.what()};
  }
}

TuningFile::TuningFile(const std::filesystem::path& folder, const gpu::DeviceInfo& device)
    : path_{folder / file_name_of(device)}, defaults_{default_tuning(device)} {}

TuningFile::Contents TuningFile::load() const {
  std::error_code ignored;
  if (!std::filesystem::exists(path_, ignored)) return {};
  try {
    const auto text = read_file(path_, kLargestFile);
    if (!text) throw Error{Fault::system, "it cannot be read: {}.", std::strerror(errno)};
    return {*text, parse_tunings(*text, defaults_)};
  } catch (const Error& error) {
    throw Error{Fault::system, "{}: {} Move the file away, and run `corella tune` again.",
                path_.string(), error.what()};
  }
}

std::optional<Tuning> TuningFile::find(const Workload& workload) const {
  const auto tunings = load().tunings;
  const auto found = std::ranges::find(tunings, workload, &StoredTuning::workload);
  if (found == tunings.end()) return std::nullopt;
  if (!found->passed_over.empty()) {
    log::warning("{}: this release has no setting {}. The rest of the tuning applies.",
                 path_.string(), printable(join(found->passed_over, ", ")));
  }
  if (found->is_of_another_release && found->tuning != defaults_) {
    log::warning(
        "{}: another release made this tuning, and this one's defaults may be faster. "
        "Run `corella tune` again, or delete the file.",
        path_.string());
  }
  return found->tuning;
}

void TuningFile::store(const StoredTuning& winner) const {
  auto tunings = Json::array({to_json(winner, defaults_)});
  // The others stay as they were written, for the sake of the release that wrote them.
  if (const auto [text, stored] = load(); !stored.empty()) {
    const auto file = Json::parse(text);
    for (auto tuning = stored.begin(); const auto& entry : file["tunings"]) {
      if (tuning++->workload != winner.workload) tunings.push_back(entry);
    }
  }
  replace_file(path_, Json{{"version", kVersion}, {"tunings", tunings}}.dump(2) + '\n');
}

}  // namespace corella
