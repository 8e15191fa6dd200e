cmake_minimum_required(VERSION 3.25)
project(Corella VERSION 0.1.0 DESCRIPTION "A GPU solver and miner for Cuckatoo Cycle" LANGUAGES CXX)

option(CORELLA_CUDA "Build the CUDA back end where cuda.h and nvrtc.h are found" ON)
option(CORELLA_TESTS "Build the tests" ON)
set(CORELLA_NVRTC_LICENSE "" CACHE FILEPATH "NVIDIA's licence; if given, NVRTC is installed with it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
# The program then needs only glibc, and runs on machines other than the one that built it.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed,--exclude-libs,ALL)

include(cmake/Dependencies.cmake)

# One library for each folder. USES is the whole of what it may link.
function(corella_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_library(corella_${name} STATIC ${ARG_SOURCES})
  add_library(corella::${name} ALIAS corella_${name})
  target_include_directories(corella_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(corella_${name} PUBLIC ${ARG_USES})
endfunction()

# Lets a library include `output`, which holds the text of the files that follow.
function(corella_embed name output)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script})
  target_sources(corella_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
  target_include_directories(corella_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

foreach(folder support pow config sensors kernels gpu trimmer cyclefinder comms solver master api
               testpool cli packaging)
  add_subdirectory(${folder})
endforeach()

if(CORELLA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
