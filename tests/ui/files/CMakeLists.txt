faltung_test(file_window_tests FOLDERS . LIBRARIES faltung_gui_main)
target_compile_definitions(file_window_tests PRIVATE KEPT_PROJECTS="${CMAKE_CURRENT_SOURCE_DIR}/projects")
