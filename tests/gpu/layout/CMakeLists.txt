faltung_test(gpu_layout_tests FOLDERS . LIBRARIES faltung_layout_fixtures Qt6::Core)
target_compile_definitions(gpu_layout_tests PRIVATE NVCC="$<$<BOOL:${CMAKE_CUDA_COMPILER}>:${CMAKE_CUDA_COMPILER}>")
