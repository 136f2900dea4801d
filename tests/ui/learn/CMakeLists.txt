faltung_test(learn_tests FOLDERS . LIBRARIES faltung_gui_main)
