#include "gpu/pci.hpp"

#include <algorithm>
#include <vector>

#include "config/values.hpp"
#include "support/files.hpp"
#include "support/format.hpp"

namespace corella::gpu {
namespace {

bool is_amd_gpu(const std::filesystem::path& device) {
  const auto kind = read_file(device / "class").value_or("");
  return read_file(device / "vendor").value_or("").starts_with("0x1002") &&
         (kind.starts_with("0x03") || kind.starts_with("0x12"));  // a display, or an accelerator
}

}  // namespace

std::string PciAddress::text() const {
  return formatted("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
}

PciAddress with_amd_domain(PciAddress place, unsigned earlier,
                           const std::filesystem::path& devices) {
  std::vector<unsigned> domains;
  std::error_code absent;
  for (const auto& device : std::filesystem::directory_iterator{devices, absent}) {
    const std::string name = device.path().filename().string();
    place.domain =
        static_cast<unsigned>(to_integer(name.substr(0, name.find(':')), 16).value_or(0));
    if (name == place.text() && is_amd_gpu(device)) domains.push_back(place.domain);
  }
  std::ranges::sort(domains);
  while (domains.size() <= earlier) domains.push_back(domains.empty() ? 0 : domains.back() + 1);
  place.domain = domains[earlier];
  return place;
}

bool has_lit_display(const std::string& address, const std::filesystem::path& devices) {
  using Folder = std::filesystem::directory_iterator;
  std::error_code absent;
  for (const auto& card : Folder{devices / address / "drm", absent}) {
    for (const auto& connector : Folder{card.path(), absent}) {
      if (read_file(connector.path() / "enabled") == "enabled\n") return true;
    }
  }
  return false;
}

}  // namespace corella::gpu
