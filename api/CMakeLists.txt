file(GLOB dashboard CONFIGURE_DEPENDS dashboard/*)
corella_library(api
  SOURCES controls.cpp history.cpp metrics.cpp other_miners.cpp service.cpp site.cpp status_json.cpp
  USES corella::master)
corella_embed(api embedded_dashboard.inc ${CMAKE_CURRENT_SOURCE_DIR}/dashboard ${dashboard})
