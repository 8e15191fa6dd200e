#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "comms/stratum/pool_end.hpp"
#include "comms/worker_protocol.hpp"
#include "solver/pipeline.hpp"
#include "support/error.hpp"
#include "tests/paths.hpp"
#include "tests/temporary_folder.hpp"
#include "trimmer/open.hpp"

namespace corella::test {

using namespace std::chrono_literals;
using testing::HasSubstr;

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;

// "kind: message" of the Error that `action` throws, or "no error".
[[nodiscard]] std::string error_of(const std::function<void()>& action);

// The value, or a failed test.
template <class T>
T must(std::optional<T> optional) {
  if (!optional) throw std::logic_error{"expected a value"};
  return std::move(*optional);
}

// What `compile` gives, from the kernel cache if it has been given for this `input` before. The
// input names the compiler, its options and the source. Nothing is kept of a test that has failed.
[[nodiscard]] std::string compiled_once(const std::string& input,
                                        const std::function<std::string()>& compile);

struct KnownSet {
  Puzzle puzzle;
  std::uint32_t range = 0;
  bool complete = false;
  Bytes mining_hash;  // of Cuckaroo's sets; Cuckatoo's have the all-zero test header
  std::map<std::uint32_t, std::vector<Proof>> proofs;  // by nonce

  [[nodiscard]] Keys keys_of(std::uint32_t nonce) const;
};

[[nodiscard]] std::vector<KnownSet> known_sets();

// The texts of Grin's and Tari's vectors, where there are those files.
[[nodiscard]] std::optional<std::string> vectors_text();
[[nodiscard]] std::optional<std::string> tari_vectors_text();

// As CUDA describes it.
[[nodiscard]] gpu::DeviceInfo h100();

// "cpu", "opencl_cpu", "opencl_gpu" or "cuda", if this machine has one.
[[nodiscard]] std::optional<gpu::DeviceInfo> device_of_kind(const std::string& kind);

// A test that runs on each kind of device, and skips those that are absent.
class OnDevice : public testing::TestWithParam<std::string> {
 public:
  static std::string kind_of(const testing::TestParamInfo<std::string>& kind) { return kind.param; }

 protected:
  void SetUp() override;
  // With a GPU's shared memory, whatever the device offers.
  [[nodiscard]] static TrimmerOptions options_for(const Puzzle& puzzle);
  [[nodiscard]] const gpu::DeviceInfo& device() const { return device_; }

 private:
  gpu::DeviceInfo device_;
};

// Takes one graph through the whole pipeline.
[[nodiscard]] std::vector<Proof> proofs_in(Trimmer& trimmer, const Puzzle& puzzle,
                                           const GraphTask& graph);

// Small enough to solve in a blink.
inline constexpr Puzzle kTinyPuzzle{10, 8};

// `variant` tells templates on one tip apart, and `branch` tips at one height.
[[nodiscard]] stratum::Job job_at(std::uint64_t height, std::uint64_t variant = 0,
                                  std::uint8_t branch = 0);

// The first solution of kTinyPuzzle from the job's first nonce on.
[[nodiscard]] protocol::Solution solve_tiny(const protocol::Job& job);

}  // namespace corella::test
