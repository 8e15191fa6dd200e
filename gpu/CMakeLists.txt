corella_library(gpu
  SOURCES catalogue.cpp compiler.cpp cuda/kernel_supply.cpp cuda/prebuilt.cpp imitation.cpp
          opencl/amd.cpp opencl/api.cpp opencl/backend.cpp opencl/device.cpp opencl/program.cpp
          pci.cpp
  USES corella::config Boost::headers)
target_compile_definitions(corella_gpu PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(corella_gpu SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})

if(CORELLA_CUDA)
  if(NOT CORELLA_PREBUILT_KERNELS)  # a package is for other machines
    cmake_path(REMOVE_FILENAME NVRTC_LIBRARY OUTPUT_VARIABLE nvrtc_folder)
  endif()
  target_sources(corella_gpu PRIVATE cuda/api.cpp cuda/backend.cpp cuda/device.cpp cuda/nvrtc.cpp)
  target_include_directories(corella_gpu SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  set_property(SOURCE cuda/nvrtc.cpp PROPERTY COMPILE_DEFINITIONS NVRTC_FOLDER="${nvrtc_folder}")
else()
  target_sources(corella_gpu PRIVATE cuda/absent.cpp)
endif()
