#pragma once

#include "core/array/array.h"

#include <optional>

namespace faltung::layout::source {

/// As much of a C type as a layout depends on.
struct Type {
    enum class Kind { Unknown, Integer, Real, Complex, Dim3 };
    enum class Container { None, Host, Device };

    Kind kind = Kind::Unknown;
    /// Of the innermost element; 0 where it is not known.
    Index scalarBytes = 0;
    std::string_view name;
    int pointers = 0;
    /// Of an array, outermost first; 0 for a size that is not known.
    Shape extents;
    /// A vector is taken as a pointer that owns its memory.
    Container container = Container::None;

    bool isScalar() const { return pointers == 0 && extents.empty(); }
    bool isFloating() const { return isScalar() && (kind == Kind::Real || kind == Kind::Complex); }
    bool isInteger() const { return isScalar() && kind == Kind::Integer; }
    std::optional<Index> bytes() const;
    std::optional<Precision> precision() const;
    /// What indexing it gives.
    Type element() const;
};

/// One of the types that C, CUDA and cuFFT define.
std::optional<Type> builtInType(std::string_view name);

/// A word such as `const` or `__device__`, which changes nothing about a layout.
bool isQualifier(std::string_view word);

/// One of the named constants of C, CUDA and cuFFT.
std::optional<Index> builtInConstant(std::string_view name);

/// None on overflow.
std::optional<Index> checkedSum(Index a, Index b);
std::optional<Index> checkedProduct(Index a, Index b);

} // namespace faltung::layout::source
