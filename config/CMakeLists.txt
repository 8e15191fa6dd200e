corella_library(config
  SOURCES address.cpp algorithm.cpp cards.cpp config_file.cpp device_choice.cpp login.cpp
          mining.cpp temperature.cpp values.cpp
  USES corella::pow)
