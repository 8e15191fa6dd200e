file(GLOB device_sources CONFIGURE_DEPENDS *.cl arguments.h)
corella_library(kernels SOURCES sources.cpp)
corella_embed(kernels embedded_kernels.inc ${device_sources})
