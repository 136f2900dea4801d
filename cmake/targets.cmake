# Helpers that declare targets. Sources are found by folder, so a new file needs no line here.

function(faltung_sources result)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns ${folder}/*.cpp ${folder}/*.cu ${folder}/*.h)
    endforeach()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# faltung_library(NAME FOLDERS ... PUBLIC libraries... PRIVATE libraries...)
function(faltung_library name)
    cmake_parse_arguments(arg "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
    faltung_sources(sources ${arg_FOLDERS})
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A library of widgets. Its loops are Qt's, so it is built for compile time, not for speed.
function(faltung_widget_library name)
    faltung_library(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
    target_precompile_headers(${name} PRIVATE <QApplication> <QBoxLayout> <QComboBox> <QPainter> <QWidget>
                              <complex> <filesystem> <functional> <fmt/format.h>)
endfunction()

# Compiles the files under resources/FOLDER into TARGET, as :/FOLDER/...
function(faltung_resources target folder)
    set(base ${PROJECT_SOURCE_DIR}/resources)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${base}/${folder}/*)
    qt_add_resources(${target} ${folder} PREFIX / BASE ${base} FILES ${files})
endfunction()

# faltung_test(NAME FOLDERS ... LIBRARIES ...): one GoogleTest program, run by CTest as one test,
# because starting a process per case would cost more than the cases.
function(faltung_test name)
    cmake_parse_arguments(arg "" "" "FOLDERS;LIBRARIES" ${ARGN})
    faltung_sources(sources ${arg_FOLDERS})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} faltung_test_support faltung_test_main)
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <gtest/gtest.h> <complex> <filesystem>
                              <random> <fmt/format.h>)
    add_dependencies(${name} faltung_modules)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# Everything that is loaded at run time and lies beside the programs.
add_custom_target(faltung_modules)
