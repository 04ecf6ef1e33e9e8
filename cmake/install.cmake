include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tileway)

install(TARGETS tileway_core EXPORT tileway)
if(TILEWAY_SHARED)
  install(TARGETS tileway_shared EXPORT tileway)
endif()
install(DIRECTORY include/tileway TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT tileway NAMESPACE tileway:: FILE tileway-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tileway-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tileway-config.cmake ${PROJECT_BINARY_DIR}/tileway-config-version.cmake
        DESTINATION ${package_folder})

# Paths relative to the .pc file stay right under `cmake --install --prefix`.
file(RELATIVE_PATH headers_from_libraries
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tileway.pc.in tileway.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tileway.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
