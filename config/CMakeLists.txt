corella_library(config
  SOURCES address.cpp algorithm.cpp cards.cpp config_file.cpp device_choice.cpp device_settings.cpp
          equal_command.cpp foreign_flags.cpp login.cpp pools.cpp setting.cpp settings.cpp sources.cpp
          values.cpp
  USES corella::pow CLI11::CLI11)
target_compile_options(corella_config PRIVATE -O1)  # none of it is on a hot path
