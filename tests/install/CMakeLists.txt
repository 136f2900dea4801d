# The packages, the bundle and a build from a clone, each where the source tree is out of reach.
add_test(NAME install_tests COMMAND python3 -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(install_tests PROPERTIES ENVIRONMENT FALTUNG=$<TARGET_FILE:faltung> TIMEOUT 3600)
