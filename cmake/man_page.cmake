# Writes `page`, a manual page made of what `executable` says about itself and each of its commands.

function(append_help heading)
    execute_process(COMMAND ${executable} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" escaped "${help}")
    string(REPLACE "-" "\\-" escaped "${escaped}")
    file(APPEND ${page} "${heading}\n.nf\n${escaped}.fi\n")
    set(help "${help}" PARENT_SCOPE)
endfunction()

file(WRITE ${page} ".TH FALTUNG 1\n.SH NAME\nfaltung \\- interactive FFT convolution\n")
append_help(".SH SYNOPSIS")
file(APPEND ${page} ".SH COMMANDS\n")
string(REGEX MATCH "\n(Subcommands|SUBCOMMANDS):.*" list "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${list}")
foreach(command IN LISTS commands)
    string(STRIP "${command}" command)
    append_help(".SS ${command}" ${command})
endforeach()
file(APPEND ${page} ".SH EXIT STATUS\n0 when done, 1 when check or diagnose found a mistake, "
                    "2 for bad usage or input, and 3 for any other failure.\n")
