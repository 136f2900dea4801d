find_package(Qt6 6.4 REQUIRED COMPONENTS Multimedia Svg)

# What every workspace is built from.
faltung_widget_library(faltung_ui_kit FOLDERS kit PUBLIC faltung_core Qt6::Widgets PRIVATE Qt6::Svg)
foreach(folder colour_maps icons style)
    faltung_resources(faltung_ui_kit ${folder})
endforeach()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/lab/CMakeLists.txt)
    add_subdirectory(lab)
endif()

faltung_widget_library(faltung_ui FOLDERS explore export files instruments learn project restore shell
                       PUBLIC faltung_ui_kit faltung_scene faltung_export Qt6::OpenGLWidgets $<TARGET_NAME_IF_EXISTS:faltung_lab>)
faltung_resources(faltung_ui lessons)
faltung_resources(faltung_ui shaders)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
target_link_libraries(faltung_ui PRIVATE PkgConfig::Zip Qt6::Multimedia)
