corella_library(sensors SOURCES hwmon.cpp nvml.cpp sensors.cpp USES corella::support corella::config)
