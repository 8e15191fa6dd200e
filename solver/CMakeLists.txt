corella_library(solver
  SOURCES benchmark.cpp hang_detector.cpp pipeline.cpp self_test.cpp tuner.cpp
  USES corella::trimmer corella::cyclefinder)
