corella_library(pow
  SOURCES addresses.cpp chain.cpp difficulty.cpp fidelity.cpp graph.cpp keys.cpp pre_pow.cpp
          puzzle.cpp verify.cpp
  USES corella::support Boost::headers)
