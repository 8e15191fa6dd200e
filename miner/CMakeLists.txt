corella_library(miner SOURCES alarms.cpp mining_run.cpp plan_check.cpp USES corella::console corella::testpool)
