corella_library(pow SOURCES difficulty.cpp keys.cpp pre_pow.cpp verify.cpp USES corella::support Boost::headers)
