# Shared with the suites that run the same set-ups on a card and in the window.
faltung_library(faltung_layout_fixtures FOLDERS fixtures PUBLIC faltung_layout faltung_test_support)
target_compile_definitions(faltung_layout_fixtures PRIVATE GALLERY_DIR="${PROJECT_SOURCE_DIR}/resources/gallery")

faltung_test(layout_tests FOLDERS model LIBRARIES faltung_layout_fixtures faltung_cpu)
