add_executable(stroke_bench stroke_bench.cpp)
target_link_libraries(stroke_bench PRIVATE faltung_gui_support)
target_compile_options(stroke_bench PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
add_dependencies(stroke_bench faltung_modules)
