#include "master/announcements.hpp"

#include <algorithm>

#include "master/status.hpp"
#include "pow/verify.hpp"
#include "support/log.hpp"

namespace corella {

void announce_devices(const std::vector<SelectedDevice>& devices, const protocol::Devices& listed,
                      const MiningSettings& settings) {
  log::info("Mining {} on {} device{}:",
            settings.sizing == Sizing::by_chain ? "the pool's puzzle" : name_of(settings.puzzle),
            devices.size(), devices.size() > 1 ? "s" : "");
  bool nvidia_on_opencl = false;
  for (std::size_t worker = 0; worker < devices.size(); ++worker) {
    const auto& [device, absence] = devices[worker];
    auto address = device.pci_address.value_or("");
    if (!address.empty()) address.insert(0, ", PCI ");
    log::info("  {}: {}", worker_label(worker, device.id),
              absence.empty()
                  ? formatted("{}, {}{}", device.name, size_text(device.memory_bytes), address)
                  : "missing");
    nvidia_on_opencl |= device.id.starts_with("opencl") && device.vendor == "nvidia";
  }
  if (nvidia_on_opencl && !listed.absent.empty()) {
    log::warning("Using OpenCL, which is slower than CUDA on NVIDIA cards. {}",
                 join(listed.absent, " "));
  }
}

void announce_block(const Finding& finding, std::string_view fate) {
  log::warning("{} {}: hash {}, height {}, edge_bits {}, nonce {}, pre_pow {}, proof {}",
               finding.block ? "BLOCK" : "In case it is a block, this share is", fate,
               to_hex(finding.share.hash), finding.share.height, finding.share.edge_bits,
               finding.share.nonce, to_hex(finding.pre_pow), to_string(finding.share.proof));
}

void announce_outcome(const Finding& finding, const std::string& worker_label) {
  const Outcome outcome = finding.outcome.value_or(Outcome::unanswered);
  auto level = outcome == Outcome::accepted || outcome == Outcome::stale ? log::Level::info
                                                                         : log::Level::warning;
  if (outcome == Outcome::below_target) level = log::Level::debug;
  log::write(level,
             formatted("{}: share {}: height {}, nonce {}, difficulty {}{}{}.", worker_label,
                       name_of(outcome), finding.share.height, finding.share.nonce,
                       finding.difficulty, finding.reason.empty() ? "" : "; ", finding.reason));
  const bool lost = outcome != Outcome::accepted && outcome != Outcome::below_target;
  if (finding.block || (finding.may_be_block && lost)) announce_block(finding, name_of(outcome));
}

}  // namespace corella
