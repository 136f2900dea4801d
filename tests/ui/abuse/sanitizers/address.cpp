// The settings of the address and undefined-behaviour sanitizers. They are compiled in, so that the program
// behaves alike under CTest and by hand.

extern "C" {

/// Views of a dead stack frame are the likeliest fault of a callback.
const char* __asan_default_options() {
    return "detect_stack_use_after_return=1:handle_abort=1";
}

const char* __ubsan_default_options() {
    return "print_stacktrace=1";
}

const char* __lsan_default_options() {
    return "print_suppressions=0";
}

/// D-Bus and Mesa each keep a few bytes to the end.
const char* __lsan_default_suppressions() {
    return "leak:libdbus-1.so\n"
           "leak:_dri.so\n";
}

/// Keeps Mesa loaded, or its blocks could not be told from anyone else's.
int dlclose(void* /*library*/) {
    return 0;
}
}
