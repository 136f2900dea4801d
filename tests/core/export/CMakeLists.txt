faltung_test(export_tests FOLDERS . LIBRARIES faltung_export faltung_data Qt6::Core)
target_compile_definitions(export_tests PRIVATE NVCC="$<$<BOOL:${CMAKE_CUDA_COMPILER}>:${CMAKE_CUDA_COMPILER}>")
