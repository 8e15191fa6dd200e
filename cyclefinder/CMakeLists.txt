corella_library(cyclefinder SOURCES finder.cpp pool.cpp proofs.cpp USES corella::pow)
