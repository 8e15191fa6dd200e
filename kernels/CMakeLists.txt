file(GLOB device_sources CONFIGURE_DEPENDS *.cl arguments.h)
add_custom_command(
  OUTPUT embedded_kernels.inc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${device_sources}" -DOUTPUT=embedded_kernels.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
  DEPENDS ${device_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
  VERBATIM)

corella_library(kernels SOURCES sources.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.inc)
target_include_directories(corella_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
