file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
corella_library(trimmer SOURCES ${sources} USES corella::pow corella::gpu corella::kernels)
