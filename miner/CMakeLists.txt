corella_library(miner SOURCES mining_run.cpp plan_check.cpp USES corella::console corella::testpool)
