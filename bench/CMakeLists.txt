# Each programs/NAME.c becomes bench_NAME, which bench/run builds when a suite asks for it.
add_library(bench_support STATIC support/support.c)
target_include_directories(bench_support PUBLIC support)
target_link_libraries(bench_support PUBLIC tileway::tileway)

file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE bench_support)
endforeach()
