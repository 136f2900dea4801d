# The fixed parts of generated programs and scripts are files. These targets link no Qt, and so have no resources.

# Gives TARGET the header "snippets/FOLDER.h". The text of resources/code/FOLDER/some_name.* is there
# the constant faltung::snippets::FOLDER::someName, after so many blank lines.
function(faltung_snippets target folder blank_lines)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/code/${folder}/*)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    string(REPEAT "\n" ${blank_lines} gap)
    set(constants "")
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        while(name MATCHES "_(.)")
            string(TOUPPER ${CMAKE_MATCH_1} capital)
            string(REPLACE ${CMAKE_MATCH_0} ${capital} name ${name})
        endwhile()
        file(READ ${file} text)
        string(APPEND constants "inline constexpr const char* ${name} = R\"snippet(${gap}${text})snippet\";\n")
    endforeach()
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/generated/snippets/${folder}.h @ONLY
         CONTENT "#pragma once\nnamespace faltung::snippets::@folder@ {\n@constants@}\n")
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
