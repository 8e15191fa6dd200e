#pragma once

#include "config/settings.hpp"

// Where the settings of `mine` come from. A flag beats the environment, which beats the file.
namespace corella {

// What this process's variables give, such as CORELLA_POOL and, for a backup, CORELLA_POOL_2. Those
// with a secret are then unset, so that no other program inherits them.
[[nodiscard]] std::vector<Assignment> take_environment();

struct SettingSources {
  // Reads the file that they name, and checks all against each other. Throws a usage Error.
  [[nodiscard]] Settings read() const;

  std::vector<Assignment> flags;
  std::vector<Assignment> environment;
  std::function<void(const MiningSettings&)> further_check;  // of what config/ cannot know
};

// As JSON, without any secret.
[[nodiscard]] std::string settings_text(Settings settings, int indent);

// The flags of those that differ, less those that a reload applies.
[[nodiscard]] std::vector<std::string> changes_that_need_a_restart(Settings running,
                                                                   Settings fresh);

}  // namespace corella
