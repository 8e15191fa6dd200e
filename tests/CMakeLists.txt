find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

option(CORELLA_SLOW_TESTS "Run every kernel that uses warps with sub-groups" OFF)
set(CORELLA_VECTORS ${PROJECT_SOURCE_DIR}/../shared/data/vectors.json
    CACHE FILEPATH "Vectors from Grin's tests and chain; the tests that need them skip without")

corella_library(fuzz SOURCES fuzz/messages.cpp fuzz/settings.cpp fuzz/stored_files.cpp
  USES corella::cli)

# Built by scripts/fuzz alone. The other builds replay its corpus as a test.
add_executable(corella_fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp)
target_link_libraries(corella_fuzzer PRIVATE corella::fuzz -fsanitize=fuzzer)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
if(WIN32)  # the properties are the same on every system, and RapidCheck is not built for this one
  list(FILTER test_sources EXCLUDE REGEX property_test)
else()
  find_package(rapidcheck REQUIRED)
endif()
add_executable(corella_tests fixtures.cpp gpu/tampered_device.cpp main.cpp paths.cpp
  trimmer/footprint.cpp trimmer/on_gpu.cpp trimmer/workbench.cpp ${test_sources})
target_link_libraries(corella_tests PRIVATE corella::fuzz GTest::gmock $<TARGET_NAME_IF_EXISTS:rapidcheck>)
set_property(SOURCE paths.cpp PROPERTY COMPILE_DEFINITIONS
  TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" VECTORS="${CORELLA_VECTORS}"
  PREBUILT_KERNELS="${CORELLA_PREBUILT_KERNELS}" AMD_LIBRARIES="${deps}/rocm/lib/amdgcn/bitcode")
set_target_properties(corella_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
target_compile_options(corella_tests PRIVATE -O0)  # they compile three times as fast
if(NOT CORELLA_SANITIZERS MATCHES fuzzer)
  target_compile_options(corella_fuzz PRIVATE -O0)
endif()
if(CORELLA_SANITIZERS MATCHES address)
  target_sources(corella PRIVATE leak_check.cpp)
  target_sources(corella_tests PRIVATE leak_check.cpp)
endif()

if(WIN32)
  # ld takes minutes and lld a second. Debian's MinGW ignores -fuse-ld, but not a specs file.
  file(CONFIGURE OUTPUT lld.specs CONTENT "*linker:\nld.lld-19\n")
  target_link_options(corella_tests PRIVATE -specs=${CMAKE_CURRENT_BINARY_DIR}/lld.specs)
  return()  # tests/packages runs them under Wine
endif()

# One for all builds and checkouts: compiling kernels is most of the tests' time.
set(cache XDG_CACHE_HOME=${deps}/test-kernels)
set(on_a_gpu */cuda*:*/opencl_gpu*)
gtest_discover_tests(corella_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER -${on_a_gpu}
  PROPERTIES ENVIRONMENT ${cache} TIMEOUT 1800)
# These take turns, since some fill the card's memory.
gtest_discover_tests(corella_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER ${on_a_gpu}
  PROPERTIES ENVIRONMENT ${cache} TIMEOUT 1800 RESOURCE_LOCK gpu)

# Oclgrind stands in for the OpenCL driver. It reports races and stray accesses only in its output.
find_file(OCLGRIND_ICD liboclgrind-rt-icd.so PATHS /usr/lib/oclgrind /usr/lib /usr/local/lib)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/oclgrind/oclgrind.icd "${OCLGRIND_ICD}\n")
function(add_oclgrind_test name filter check_races)
  add_test(NAME Oclgrind.${name} COMMAND corella_tests --gtest_filter=${filter}/opencl_cpu)
  set(environment OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind ${cache}
                  OCLGRIND_DATA_RACES=${check_races} OCLGRIND_CHECK_API=1 OCLGRIND_NUM_THREADS=1)
  set_tests_properties(Oclgrind.${name} PROPERTIES ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "data race|Invalid (read|write)|Unaligned|exceeds|divergence|FATAL|runtime error"
    SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endfunction()
add_oclgrind_test(FindsNoRaceOrStrayAccess *TinyGraph* 1)
# The two ends of an overflowing bucket do write over each other; its reader leaves that part out.
add_oclgrind_test(FindsNoStrayAccessOnOverflow *Overflow* 0)

# Intel's runtime for CPUs has sub-groups as wide as AMD's two kinds of wave.
set(sub_group_tests Warps ListSortsTheWantedEdges SieveKeepsTheEdges JoinConnectsEachEdge JoinAddsUpPaths)
if(CORELLA_SLOW_TESTS)  # its compiler takes minutes for whole plans
  list(APPEND sub_group_tests TinyGraphAgreesInPostedRounds AgreesInAWidePlan
    AgreesWithTheDefaultsOfAGeForceCard KeepsEveryGraphWithACycleAndFewOthers)
endif()
foreach(width 32 64)
  set(environment OCL_ICD_VENDORS=${deps}/intel-opencl/etc/OpenCL/vendors
                  CORELLA_SUB_GROUP_THREADS=${width} ${cache})
  foreach(name IN LISTS sub_group_tests)  # one pattern a run, so that none can match nothing unseen
    add_test(NAME SubGroups.Of${width}.${name} COMMAND corella_tests --gtest_filter=*${name}*/opencl_cpu)
    set_tests_properties(SubGroups.Of${width}.${name} PROPERTIES ENVIRONMENT "${environment}"
      SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
  endforeach()
endforeach()

add_library(faulty_driver MODULE system/faulty_driver.cpp)
target_compile_definitions(faulty_driver PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_include_directories(faulty_driver SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})

# Real processes and loopback sockets, one CTest entry for each test.
file(GLOB system_tests CONFIGURE_DEPENDS system/test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${system_tests})
execute_process(COMMAND ${Python3_EXECUTABLE} -B list_tests.py OUTPUT_VARIABLE system_tests
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" system_tests ${system_tests})
foreach(test IN LISTS system_tests)
  string(REGEX REPLACE "^[^.]+(.+)\\.test_" "System\\1." name ${test})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B run_tests.py ${test}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CORELLA=$<TARGET_FILE:corella>;CORELLA_VECTORS=${CORELLA_VECTORS};${cache}"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped" TIMEOUT 900 LABELS system)
  if(name MATCHES "suspension|Hang|hang_ends|failed_step|PayingPools|DashboardOfARig|keeps_failing|not_die")
    list(APPEND long_tests ${name})
  endif()
endforeach()

# Started first, these do not leave the cores idle at the end. Most of them wait for a deadline.
set_tests_properties(${long_tests} Oclgrind.FindsNoRaceOrStrayAccess Oclgrind.FindsNoStrayAccessOnOverflow
  PROPERTIES COST 100)
