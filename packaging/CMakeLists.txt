# What is installed, and the three packages of it. scripts/package makes them.
include(GNUInstallDirs)
set(docs ${CMAKE_INSTALL_DATADIR}/doc/corella)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS corella)
install(FILES ${PROJECT_BINARY_DIR}/corella.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ../README.md ../LICENSE config.json DESTINATION ${docs})
install(DIRECTORY ../docs ../examples DESTINATION ${docs} USE_SOURCE_PERMISSIONS)

# The terms of what is linked in, as Debian and Ubuntu give them. They cite the common licences.
set(missing_licenses "")
function(install_license name path)
  if(NOT EXISTS ${path})
    set(missing_licenses "${missing_licenses} ${path}" PARENT_SCOPE)
  endif()
  file(REAL_PATH ${path} real_path)
  install(FILES ${real_path} DESTINATION ${docs}/licenses RENAME ${name} OPTIONAL)
endfunction()
foreach(package libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libcli11-dev libfmt-dev
                libsodium-dev libspdlog-dev libssl-dev libstdc++6 nlohmann-json3-dev
                opencl-c-headers)
  string(REGEX REPLACE "-dev$" "" name ${package})
  install_license(${name} /usr/share/doc/${package}/copyright)
endforeach()
foreach(name Apache-2.0 GPL-3)
  install_license(${name} /usr/share/common-licenses/${name})
endforeach()

if(CORELLA_CUDA AND CORELLA_NVRTC_LICENSE)
  install_license(nvrtc ${CORELLA_NVRTC_LICENSE})
  get_filename_component(nvrtc_folder ${NVRTC_LIBRARY} DIRECTORY)
  file(GLOB nvrtc_files ${nvrtc_folder}/libnvrtc.so.* ${nvrtc_folder}/libnvrtc-builtins.so.*)
  install(FILES ${nvrtc_files} DESTINATION lib/corella)
endif()

install(FILES debian/corella.service DESTINATION lib/systemd/system COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES config.json DESTINATION /etc/corella PERMISSIONS OWNER_READ OWNER_WRITE
  COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES ../LICENSE DESTINATION ${docs} RENAME copyright COMPONENT debian EXCLUDE_FROM_ALL)

configure_file(hiveos/h-manifest.conf h-manifest.conf @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/h-manifest.conf DESTINATION . COMPONENT hiveos EXCLUDE_FROM_ALL)
install(PROGRAMS hiveos/h-config.sh hiveos/h-run.sh hiveos/h-stats.sh DESTINATION .
  COMPONENT hiveos EXCLUDE_FROM_ALL)

set(CPACK_PACKAGE_NAME corella)
set(CPACK_PACKAGE_CONTACT "The Corella authors")
set(CPACK_PACKAGE_DESCRIPTION "Corella mines Grin (C32) and MWC (C31) on CUDA and OpenCL devices.")
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/Packages.cmake)
set(CPACK_CORELLA_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_CORELLA_MISSING_LICENSES "${missing_licenses}")
set(CPACK_MONOLITHIC_INSTALL ON)
include(CPack)
