faltung_test(lab_panel_tests FOLDERS . LIBRARIES faltung_gui_main faltung_lab)
