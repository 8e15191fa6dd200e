#pragma once

#include <filesystem>

#include "master/rig/device_selection.hpp"

namespace corella {

// Whether a list with a value for each card would now give a card another's value. A card's number
// changes when one before it falls off the bus, so `folder` remembers where each list first went.
[[nodiscard]] bool may_have_shifted(const MiningSettings& settings,
                                    const std::vector<SelectedDevice>& devices,
                                    const std::filesystem::path& folder);

}  // namespace corella
