#include "tests/fixtures.hpp"

#include <nlohmann/json.hpp>

#include "gpu/catalogue.hpp"
#include "platform/folders.hpp"
#include "pow/keys.hpp"
#include "pow/pre_pow.hpp"
#include "support/files.hpp"
#include "trimmer/cpu_trimmer.hpp"

namespace corella::test {

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return formatted("{}: {}", name_of(error.fault()), error.what());
  }
  return "no error";
}

std::string compiled_once(const std::string& input, const std::function<std::string()>& compile) {
  if (platform::cache_folder().empty()) return compile();
  const auto path = platform::cache_folder() / "tests" / to_hex(blake2b(input));
  if (const auto known = read_file(path)) return *known;
  const std::string output = compile();
  if (!testing::Test::HasFailure()) replace_file(path, output);
  return output;
}

Keys KnownSet::keys_of(std::uint32_t nonce) const {
  return puzzle.family == Family::cuckaroo ? tari_keys(mining_hash, nonce) : test_keys({}, nonce);
}

std::vector<KnownSet> known_sets() {
  std::vector<KnownSet> sets;
  for (const auto& [family, name] : {std::pair{Family::cuckatoo, "known_cycles.json"},
                                     {Family::cuckaroo, "known_cuckaroo_cycles.json"}}) {
    const auto file = nlohmann::json::parse(must(read_file(tests_folder() / "data" / name)));
    for (const auto& set : file["sets"]) {
      auto& known = sets.emplace_back(KnownSet{{set["edge_bits"], set["proof_size"], family},
                                               set["range"],
                                               set["complete"],
                                               must(from_hex(set.value("mining_hash", "")))});
      for (const auto& cycle : set["cycles"])
        known.proofs[cycle["nonce"]].push_back(cycle["proof"]);
      for (auto& [nonce, proofs] : known.proofs) std::ranges::sort(proofs);
    }
  }
  return sets;
}

std::optional<std::string> vectors_text() { return read_file(vectors_file()); }

std::optional<std::string> tari_vectors_text() {
  return read_file(vectors_file().replace_filename("tari_vectors.json"));
}

gpu::DeviceInfo h100() {
  return {.id = parse_device("cuda:0"),
          .name = "H100",
          .vendor = gpu::Vendor::nvidia,
          .architecture = "sm_90",
          .is_gpu = true,
          .memory_bytes = 79 * kGiB,
          .max_allocation_bytes = 79 * kGiB,
          .shared_memory_bytes = 227 * kKiB,
          .max_group_threads = 1024,
          .multiprocessor = {2048, 32, 228 * kKiB, kKiB},
          .multiprocessors = 132,
          .clock_mhz = 1980,
          .bytes_per_second = 3.35e12,
          .cache_bytes = 50 * kMiB};
}

std::optional<gpu::DeviceInfo> device_of_kind(const std::string& kind) {
  const auto choice = parse_device(kind == "cpu" ? kind : kind.substr(0, kind.find('_')) + ":0");
  for (const auto& device : gpu::survey(choice).devices) {
    if (device.id.kind == choice.kind && device.is_gpu != kind.ends_with("cpu")) return device;
  }
  return std::nullopt;
}

void OnDevice::SetUp() {
  const auto found = device_of_kind(GetParam());
  if (!found) GTEST_SKIP() << "this machine has no " << GetParam() << " device";
  device_ = *found;
  if (const char* const width = std::getenv("CORELLA_SUB_GROUP_THREADS")) {
    device_.uses_sub_groups = true;
    device_.sub_group_threads = static_cast<std::uint32_t>(std::stoul(width));
  }
}

TrimmerOptions OnDevice::options_for(const Puzzle& puzzle) {
  return {.puzzle = puzzle,
          .shared_memory_cap = 99 * kKiB,
          .compile = {.cache_folder = platform::cache_folder()}};
}

stratum::Job job_at(std::uint64_t height, std::uint64_t variant, std::uint8_t branch) {
  return {height, std::to_string(variant), 1,
          make_pre_pow({kGrinVersion, height, variant, {branch}, height * 1'000'000'000})};
}

std::vector<Proof> proofs_in(Trimmer& trimmer, const Puzzle& puzzle, const GraphTask& graph) {
  std::optional task = graph;
  std::vector<Proof> proofs;
  run_pipeline(
      trimmer, puzzle, [&](const std::stop_token&) { return std::exchange(task, std::nullopt); },
      [&](const GraphResult& result) { proofs = result.proofs; });
  return proofs;
}

protocol::Solution solve_tiny(const protocol::Job& job) {
  const auto trimmer = make_cpu_trimmer(kTinyPuzzle);
  for (std::uint64_t nonce = job.first_nonce;; ++nonce) {
    const auto proofs = proofs_in(*trimmer, kTinyPuzzle, {grin_keys(must(job.pre_pow), nonce)});
    if (!proofs.empty()) return {job.id, nonce, proofs[0]};
  }
}

}  // namespace corella::test
