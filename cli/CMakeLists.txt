file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tileway_program ${sources})
set_target_properties(tileway_program PROPERTIES
  OUTPUT_NAME tileway
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tileway_program PRIVATE tileway::tileway $<TARGET_NAME_IF_EXISTS:tileway_files>)

if(TILEWAY_INSTALL)
  install(TARGETS tileway_program)
  install(FILES ${PROJECT_SOURCE_DIR}/docs/tileway.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
