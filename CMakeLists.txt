cmake_minimum_required(VERSION 3.25)
project(Corella VERSION 0.3.0 DESCRIPTION "A GPU solver and miner for the Cuckoo Cycle family" LANGUAGES CXX)

option(CORELLA_CUDA "Build the CUDA back end where cuda.h and nvrtc.h are found" ON)
option(CORELLA_TESTS "Build the tests" ON)
set(CORELLA_SANITIZERS "" CACHE STRING "What follows -fsanitize=, such as address,undefined")
set(CORELLA_PREBUILT_KERNELS "" CACHE FILEPATH "What corella_prebuild wrote, for the program to carry")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# No object depends on where the checkout is, so all checkouts share ccache's.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CORELLA_SANITIZERS)
  add_compile_options(-fsanitize=${CORELLA_SANITIZERS} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${CORELLA_SANITIZERS})
elseif(WIN32)
  add_link_options(-static LINKER:--stack,8388608)  # as much stack as under Linux
else()
  # The program then needs only glibc, and runs on machines other than the one that built it.
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed,--exclude-libs,ALL)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

# A folder may use only those before it.
foreach(folder platform support pow config sensors kernels gpu trimmer cyclefinder solver comms worker
               master api testpool console miner cli packaging)
  add_subdirectory(${folder})
endforeach()

# Only the fuzzer spends time in these, and with sanitizers they take twice as long to optimise.
# Unoptimised, cli would add half a second to every start of the program.
if(CORELLA_SANITIZERS AND NOT CORELLA_SANITIZERS MATCHES fuzzer)
  foreach(folder config sensors comms master api)
    target_compile_options(corella_${folder} PRIVATE -O0)
  endforeach()
endif()

if(CORELLA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
