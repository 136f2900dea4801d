faltung_test(restore_tests FOLDERS . LIBRARIES faltung_core)
