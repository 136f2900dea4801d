find_package(GTest REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

faltung_library(faltung_test_support FOLDERS support
                PUBLIC faltung_backend GTest::gmock PRIVATE Qt6::Core)

# For programs that need no window.
add_library(faltung_test_main STATIC main.cpp)
target_link_libraries(faltung_test_main PRIVATE GTest::gtest Qt6::Core)

# Each folder with a CMakeLists.txt declares its own test program.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM suites ${CMAKE_CURRENT_LIST_FILE})
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
