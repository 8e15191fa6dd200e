corella_library(testpool SOURCES node.cpp server.cpp USES corella::comms)
