faltung_test(explore_tests FOLDERS . LIBRARIES faltung_gui_main)
