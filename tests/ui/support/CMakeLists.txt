# Drives the real window. A test program that links faltung_gui_main gets a QApplication.
faltung_library(faltung_gui_support FOLDERS driver PUBLIC faltung_ui faltung_backend Qt6::Test)
target_compile_options(faltung_gui_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
add_library(faltung_gui_main STATIC main.cpp)
target_link_libraries(faltung_gui_main PUBLIC faltung_gui_support GTest::gtest)
