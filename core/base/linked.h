#pragma once

/// Declares the function `name`, which another file of the same namespace defines with the type `Function`,
/// and gives its address. An entry of a table of formats, generators, checks or commands so needs no line in
/// a header. Not for use in an unnamed namespace, where the declaration would name another function.
#define FALTUNG_LINKED(Function, name)                                                                       \
    [] {                                                                                                     \
        Function name; /* NOLINT(bugprone-macro-parentheses) */                                              \
        return &(name);                                                                                      \
    }()
