foreach(name wargame crowd)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tileway::tileway)
  add_test(NAME example_${name} COMMAND ${name})
endforeach()
set_tests_properties(example_wargame PROPERTIES PASS_REGULAR_EXPRESSION
  "The infantry attacks from [0-9,]+ for [0-9]+.*The cavalry cannot")
set_tests_properties(example_crowd PROPERTIES PASS_REGULAR_EXPRESSION "2000 of 2000 units arrived")
