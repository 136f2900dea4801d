faltung_test(scene_tests FOLDERS . LIBRARIES faltung_scene)
