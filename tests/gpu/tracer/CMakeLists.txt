# Programs for tests/app/test_trace.py to trace. They have a folder of their own, where the stand-in for
# the driver cannot be mistaken for the real one.
if(NOT TARGET faltung_tracer)
    return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/traced)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/traced/mock)
# A sanitizer's runtime refuses to be loaded after the tracer.
add_compile_options(-fno-sanitize=all -O0)
add_link_options(-fno-sanitize=all)
include_directories(${PROJECT_SOURCE_DIR})

# The stand-in must win over a real cuFFT in LD_LIBRARY_PATH, which takes an RPATH and not a RUNPATH.
add_link_options($<HOST_LINK:LINKER:--disable-new-dtags>)

add_library(mock_driver SHARED mock/driver.cpp)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_library(mock_cufft SHARED mock/cufft.cpp)
set_target_properties(mock_cufft PROPERTIES OUTPUT_NAME cufft SOVERSION 12)

# The same scenes as a program, as a program with cuFFT inside it, and as a library for Python to load.
add_executable(mock_program mock/scenes.cpp)
add_executable(mock_static mock/scenes.cpp mock/cufft.cpp)
add_library(mock_extension MODULE mock/scenes.cpp)
target_link_libraries(mock_program PRIVATE mock_cufft mock_driver)
target_link_libraries(mock_static PRIVATE mock_driver)
target_link_libraries(mock_extension PRIVATE mock_cufft mock_driver)

if(TARGET CUDA::cufft)
    add_executable(mistakes programs/mistakes.cpp)
    target_link_libraries(mistakes PRIVATE CUDA::cufft CUDA::cudart_static)
endif()
