set(docs manual)
install(TARGETS corella DESTINATION .)
install(FILES windows/mine_tari.bat windows/mine_grin.bat windows/mine_mwc.bat windows/report.bat
  DESTINATION .)
list(APPEND licensed mingw-w64-common)
