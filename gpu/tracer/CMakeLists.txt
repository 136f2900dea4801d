# The library that `faltung trace` preloads into another program. It needs no part of the CUDA toolkit, and
# brings no shared library with it that could displace one of that program's own.
faltung_sources(sources .)
add_library(faltung_tracer MODULE ${sources})
target_include_directories(faltung_tracer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(faltung_tracer PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(faltung_tracer PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(faltung_tracer PRIVATE -fno-sanitize=all)
target_link_options(faltung_tracer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(faltung_modules faltung_tracer)
