#pragma once

#include "core/data/dataset.h"
#include "core/data/file_options.h"

#include <initializer_list>

namespace faltung {

class OutputFile;

/// The type that the options ask for, or else `usual`. Throws InputError if the format lacks it.
SampleType chooseType(const WriteOptions& options, SampleType usual,
                      std::initializer_list<SampleType> offered);

/// Turns a dataset's values into the samples of a file. The one place that rounds, clips or rescales.
class Encoder {
public:
    /// Throws OutOfRange where an integer type would lose more than rounding does, and the rule is to
    /// refuse. For sound, [-1, 1] is the whole range of an integer type.
    Encoder(const Dataset& data, SampleType type, RangeRule rule, bool isSound = false);

    /// Encodes `count` scalars from `first` on, in this machine's byte order.
    void encode(Index first, Index count, void* to) const;
    void writeAll(OutputFile& file) const;

private:
    void fitRange(const Dataset& data, RangeRule rule, bool isSound);

    Array m_values;
    SampleType m_type;
    double m_gain = 1;
    double m_offset = 0;
    double m_lowest = 0;
    double m_highest = 0;
};

} // namespace faltung
