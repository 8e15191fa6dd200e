corella_library(pow
  SOURCES difficulty.cpp fidelity.cpp keys.cpp pre_pow.cpp verify.cpp
  USES corella::support Boost::headers)
