corella_library(cyclefinder SOURCES finder.cpp graph.cpp pool.cpp proofs.cpp USES corella::pow)
