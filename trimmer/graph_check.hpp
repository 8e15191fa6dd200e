#pragma once

#include <span>

#include "trimmer/plan.hpp"

namespace corella {

// Notices a device that loses edges, which the screen would take for graphs without a cycle. It
// compares each graph's tally with what its plan should leave. One thread at a time may use it.
class GraphCheck {
 public:
  explicit GraphCheck(const Plan& plan) : plan_{plan} {}

  // What shows, beyond doubt, that the device miscomputes; nothing until then.
  [[nodiscard]] std::optional<std::string> fault_in(const Keys& keys, const Goal& goal,
                                                    std::span<const std::uint32_t> tally);
  [[nodiscard]] ShortCycles short_cycles_in(const Goal& goal,
                                            std::span<const std::uint32_t> tally) const;

 private:
  [[nodiscard]] bool is_dismissed(const Goal& goal, std::span<const std::uint32_t> tally) const;
  [[nodiscard]] std::optional<std::string> fault_in_screen(const Goal& goal,
                                                           std::span<const std::uint32_t> tally);
  [[nodiscard]] std::optional<std::string> fault_in_rounds(unsigned last_round,
                                                           std::span<const std::uint32_t> tally);
  [[nodiscard]] std::optional<std::string> fault_after(unsigned round, double survivors);

  const Plan& plan_;
  std::optional<Keys> last_keys_;
  // The evidence so far, which sound graphs wear away again.
  std::array<double, kernels::kTallyWords> shortfalls_{};  // by round
  double lack_of_cycles_ = 0;
};

}  // namespace corella
