add_executable(corella
  bench.cpp command.cpp devices.cpp fidelity.cpp graph_run.cpp main.cpp mine.cpp mining_report.cpp
  options.cpp output.cpp pool.cpp solve.cpp tune.cpp verify.cpp worker.cpp)
target_link_libraries(corella PRIVATE corella::solver corella::master corella::sensors corella::testpool
  CLI11::CLI11)
set_target_properties(corella PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
