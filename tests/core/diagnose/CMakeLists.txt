faltung_test(diagnose_tests FOLDERS . LIBRARIES faltung_layout faltung_cpu)
