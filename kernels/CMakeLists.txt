file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS *.cl *.h)
corella_library(kernels SOURCES sources.cpp USES corella::support)
corella_embed(kernels embedded_kernels.inc ${PROJECT_SOURCE_DIR} ${device_sources})
