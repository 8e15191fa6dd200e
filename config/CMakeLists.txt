corella_library(config SOURCES address.cpp device_choice.cpp mining.cpp values.cpp USES corella::support)
