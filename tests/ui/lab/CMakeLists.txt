add_executable(lab_pictures pictures/lab_pictures.cpp)
target_link_libraries(lab_pictures PRIVATE faltung_lab faltung_backend Qt6::Test)

faltung_test(lab_tests FOLDERS window LIBRARIES faltung_gui_main faltung_layout_fixtures faltung_data)
