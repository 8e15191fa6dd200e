file(REAL_PATH ${PROJECT_SOURCE_DIR}/.deps deps)  # what scripts/setup has fetched

# Everything is header-only or static. GPU libraries give headers alone: they load at run time.
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
set_property(TARGET spdlog::spdlog_header_only PROPERTY INTERFACE_LINK_LIBRARIES fmt::fmt-header-only)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED)
find_library(SODIUM_LIBRARY libsodium.a REQUIRED)
find_path(SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

# Another system's compiler gets the portable headers as links, and nothing else of /usr/include.
if(CORELLA_PORTABLE_HEADERS)
  list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
  include_directories(SYSTEM ${CORELLA_PORTABLE_HEADERS})
endif()

if(CORELLA_CUDA)
  set(cuda_roots ${CUDAToolkit_ROOT} $ENV{CUDA_PATH} $ENV{CUDA_HOME} /usr/local/cuda /opt/cuda
                 ${deps}/cuda/targets/x86_64-linux)
  find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ${cuda_roots} PATH_SUFFIXES include)
  find_file(NVRTC_LIBRARY libnvrtc.so HINTS ${cuda_roots} PATHS /usr
            PATH_SUFFIXES lib64 lib lib/x86_64-linux-gnu)
  if(NOT NVRTC_LIBRARY OR NOT EXISTS "${CUDA_INCLUDE_DIR}/cuda.h")
    message(STATUS "Building without CUDA: cuda.h and NVRTC were not found (see docs/installing.md)")
    set(CORELLA_CUDA OFF)
  endif()
endif()
