# The commands, end to end, against NumPy, SciPy and the other references in tests/requirements.txt.
add_test(NAME command_tests COMMAND python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(command_tests PROPERTIES ENVIRONMENT FALTUNG=$<TARGET_FILE:faltung> TIMEOUT 1800)
