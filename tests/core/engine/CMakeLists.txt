faltung_test(engine_tests FOLDERS . ../generators LIBRARIES faltung_core)
