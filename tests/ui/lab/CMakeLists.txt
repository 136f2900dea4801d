add_executable(lab_pictures pictures/lab_pictures.cpp)
target_link_libraries(lab_pictures PRIVATE faltung_lab faltung_backend Qt6::Test)
