faltung_test(source_tests FOLDERS cases LIBRARIES faltung_layout)
target_compile_definitions(source_tests PRIVATE SNIPPETS="${CMAKE_CURRENT_SOURCE_DIR}/snippets")

# With Clang and -DFALTUNG_SANITIZE=fuzzer-no-link,address,undefined: build/source_fuzzer CORPUS snippets
if(FALTUNG_SANITIZE MATCHES fuzzer)
    add_executable(source_fuzzer fuzzer.cpp)
    target_link_libraries(source_fuzzer PRIVATE faltung_layout)
    target_link_options(source_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
