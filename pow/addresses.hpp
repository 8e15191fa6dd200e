#pragma once

#include <optional>
#include <string>
#include <string_view>

// Each fault is a clause that names the cause. An account that is not written like such an address
// has none, since it may be a pool's own name for its user.
namespace corella {

// A Slatepack address, in Bech32.
[[nodiscard]] std::optional<std::string> fault_in_grin_address(std::string_view account);

[[nodiscard]] bool is_grin_address(std::string_view account);

// In base58, hex or emoji, as Tari's RFC-0155 has them.
[[nodiscard]] std::optional<std::string> fault_in_tari_address(std::string_view account);
[[nodiscard]] bool is_tari_address(std::string_view account);

}  // namespace corella
