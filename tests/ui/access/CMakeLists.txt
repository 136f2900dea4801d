faltung_test(access_tests FOLDERS . LIBRARIES faltung_gui_main)
