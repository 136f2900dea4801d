faltung_test(data_tests FOLDERS . LIBRARIES faltung_data Qt6::Gui)
