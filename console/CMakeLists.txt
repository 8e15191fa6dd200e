corella_library(console SOURCES device_list.cpp mining_report.cpp output.cpp status_table.cpp
  USES corella::api corella::trimmer)
