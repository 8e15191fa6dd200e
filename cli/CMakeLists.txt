corella_library(cli
  SOURCES bench.cpp devices.cpp fidelity.cpp mine.cpp pool.cpp report.cpp setup.cpp solve.cpp
          tune.cpp verify.cpp worker.cpp
          common/command.cpp common/findings.cpp common/graph_run.cpp
          common/hang_guard.cpp common/manual.cpp common/measurement.cpp common/options.cpp
          common/proof_check.cpp
  USES corella::worker corella::miner)
corella_embed(cli embedded_pools.inc ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/known_pools.json)

add_executable(corella main.cpp)
target_link_libraries(corella PRIVATE corella::cli)
set_target_properties(corella PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(prebuilt_kernels ${CORELLA_PREBUILT_KERNELS})
if(NOT prebuilt_kernels)
  set(prebuilt_kernels ${CMAKE_CURRENT_BINARY_DIR}/no_kernels)
  file(CONFIGURE OUTPUT ${prebuilt_kernels} CONTENT "")
endif()
# Neither the compiler nor ccache sees that main.cpp takes this file in.
set_source_files_properties(main.cpp PROPERTIES OBJECT_DEPENDS ${prebuilt_kernels}
  COMPILE_DEFINITIONS PREBUILT_KERNELS="${prebuilt_kernels}")
set_property(TARGET corella PROPERTY CXX_COMPILER_LAUNCHER "")

if(NOT WIN32)
  add_custom_command(TARGET corella POST_BUILD
    COMMAND corella --man-page > ${PROJECT_BINARY_DIR}/corella.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/corella.1)
endif()
