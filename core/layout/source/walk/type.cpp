#include "core/layout/source/walk/type.h"

#include <map>
#include <set>

namespace faltung::layout::source {

namespace {

/// Numbers stay within this, so that the sum or the difference of two cannot overflow.
constexpr Index greatestNumber = Index{1} << 61;

} // namespace

std::optional<Index> checkedSum(Index a, Index b) {
    return std::abs(a + b) <= greatestNumber ? std::optional(a + b) : std::nullopt;
}

std::optional<Index> checkedProduct(Index a, Index b) {
    return b == 0 || std::abs(a) <= greatestNumber / std::abs(b) ? std::optional(a * b) : std::nullopt;
}

std::optional<Index> Type::bytes() const {
    std::optional<Index> total = pointers > 0 ? 8 : scalarBytes;
    for (const Index extent : extents) {
        total = total ? checkedProduct(*total, extent) : total;
    }
    return total > 0 ? total : std::nullopt;
}

std::optional<Precision> Type::precision() const {
    if (pointers > 0 || (kind != Kind::Real && kind != Kind::Complex)) {
        return std::nullopt;
    }
    return scalarBytes == (kind == Kind::Real ? 4 : 8) ? Precision::Float32 : Precision::Float64;
}

Type Type::element() const {
    Type type = *this;
    type.container = Container::None;
    if (!extents.empty()) {
        type.extents.erase(type.extents.begin());
    } else if (pointers > 0) {
        --type.pointers;
    } else {
        return {};
    }
    return type;
}

std::optional<Type> builtInType(std::string_view name) {
    using Kind = Type::Kind;
    struct Family {
        Kind kind;
        Index bytes;
        std::vector<std::string_view> names;
    };
    static const std::vector<Family> families{
        {Kind::Unknown, 0, {"void", "auto", "cudaStream_t", "cudaEvent_t"}},
        {Kind::Integer, 1, {"char", "bool", "int8_t", "uint8_t"}},
        {Kind::Integer, 2, {"short", "int16_t", "uint16_t"}},
        {Kind::Integer,
         4,
         {"int", "unsigned", "signed", "uint", "int32_t", "uint32_t", "cufftHandle", "cufftType",
          "cufftResult", "cufftResult_t", "cudaError_t"}},
        {Kind::Integer, 8, {"long", "size_t", "ssize_t", "ptrdiff_t", "int64_t", "uint64_t"}},
        {Kind::Real, 4, {"float", "cufftReal"}},
        {Kind::Real, 8, {"double", "cufftDoubleReal"}},
        {Kind::Complex, 8, {"cufftComplex", "cuComplex", "cuFloatComplex", "float2", "fftwf_complex"}},
        {Kind::Complex, 16, {"cufftDoubleComplex", "cuDoubleComplex", "double2", "fftw_complex"}},
        {Kind::Dim3, 12, {"dim3"}},
    };
    for (const Family& family : families) {
        if (const auto found = std::ranges::find(family.names, name); found != family.names.end()) {
            return Type{family.kind, family.bytes, *found};
        }
    }
    return std::nullopt;
}

bool isQualifier(std::string_view word) {
    static const std::set<std::string_view> words{
        "const",        "constexpr",  "static",      "extern",       "volatile",   "inline",   "register",
        "typename",     "struct",     "mutable",     "restrict",     "__restrict", "__host__", "__global__",
        "__restrict__", "__device__", "__managed__", "__constant__", "__shared__"};
    return words.contains(word);
}

std::optional<Index> builtInConstant(std::string_view name) {
    static const std::map<std::string_view, Index> constants{{"NULL", 0},
                                                             {"nullptr", 0},
                                                             {"false", 0},
                                                             {"true", 1},
                                                             {"cudaSuccess", 0},
                                                             {"CUFFT_SUCCESS", 0},
                                                             {"CUFFT_FORWARD", -1},
                                                             {"CUFFT_INVERSE", 1},
                                                             {"CUFFT_R2C", 0x2a},
                                                             {"CUFFT_C2R", 0x2c},
                                                             {"CUFFT_C2C", 0x29},
                                                             {"CUFFT_D2Z", 0x6a},
                                                             {"CUFFT_Z2D", 0x6c},
                                                             {"CUFFT_Z2Z", 0x69},
                                                             {"CUDA_R_32F", 0},
                                                             {"CUDA_R_64F", 1},
                                                             {"CUDA_R_16F", 2},
                                                             {"CUDA_C_32F", 4},
                                                             {"CUDA_C_64F", 5},
                                                             {"CUDA_C_16F", 6},
                                                             {"cudaMemcpyHostToHost", 0},
                                                             {"cudaMemcpyHostToDevice", 1},
                                                             {"cudaMemcpyDeviceToHost", 2},
                                                             {"cudaMemcpyDeviceToDevice", 3},
                                                             {"cudaMemcpyDefault", 4}};
    const auto found = constants.find(name);
    return found == constants.end() ? std::nullopt : std::optional(found->second);
}

} // namespace faltung::layout::source
