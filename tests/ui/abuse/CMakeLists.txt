faltung_test(abuse_tests FOLDERS . LIBRARIES faltung_gui_main)
