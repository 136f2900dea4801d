faltung_test(test_gpu_layout FOLDERS . LIBRARIES faltung_layout_fixtures Qt6::Core)
target_compile_definitions(test_gpu_layout PRIVATE NVCC="$<$<BOOL:${CMAKE_CUDA_COMPILER}>:${CMAKE_CUDA_COMPILER}>")
