corella_library(testpool SOURCES chain.cpp server.cpp USES corella::comms)
