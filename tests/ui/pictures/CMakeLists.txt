faltung_test(doc_pictures FOLDERS . LIBRARIES faltung_gui_main)
