corella_library(support
  SOURCES error.cpp files.cpp library.cpp log.cpp random.cpp text.cpp
  USES fmt::fmt-header-only spdlog::spdlog_header_only ${SODIUM_LIBRARY} Threads::Threads
       ${CMAKE_DL_LIBS})
target_compile_definitions(corella_support PUBLIC CORELLA_VERSION="${PROJECT_VERSION}")
