#pragma once

#include "core/layout/setup.h"
#include "core/layout/source/syntax/lexer.h"
#include "core/layout/source/walk/value.h"

#include <deque>

/// What a snippet was seen to do, in the order in which it would do it.
namespace faltung::layout::source {

/// Where a call or a statement stands, so that it can be cited and rewritten.
struct Site {
    std::string function;
    /// The whole lines that hold it.
    Origin origin;
    /// Where `origin.text` begins in the source.
    Index textBegin = 0;
    Span name;
    std::vector<Span> arguments;
    /// From the name to the closing bracket.
    Span call;
    /// Of a launch: the grid's size, the threads of a one-dimensional block, and the arguments' values.
    Span grid;
    std::optional<Index> blockSize;
    std::vector<std::optional<Index>> values;
    /// False for a call that a macro makes.
    bool isEditable = false;
};

/// A variable, an array or an allocation.
struct Memory {
    std::string name;
    /// As declared; of an allocation, the type of its elements.
    Type type;
    bool isArray = false;
    bool isOnDevice = false;
    std::optional<Index> bytes;
    /// The names that `bytes` waits for.
    std::set<std::string> missing;
    /// The call that allocated it, and which argument is the size in bytes.
    Site site;
    int sizeArgument = -1;

    /// By offset. Samples are not kept.
    std::map<Index, Value> cells;
    std::map<std::string_view, int> members;
};

struct PlanCall {
    std::string name;
    Planner planner = Planner::PlanMany;
    /// None if an argument could not be worked out.
    std::optional<FftPlan> fft;
    std::set<std::string> missing;
    Site site;
    std::optional<Site> compatibilityCall;
};

/// One loop of an access to memory.
struct Axis {
    Index count = 0;
    Index stepBytes = 0;

    bool operator==(const Axis&) const = default;
};

/// The elements that some loops or a copy touch.
struct Sweep {
    int memory = 0;
    /// None where the place is not known. Then there are no axes either.
    std::optional<Index> offsetBytes;
    /// The longest step first.
    std::vector<Axis> axes;
    Type type;

    bool operator==(const Sweep& other) const {
        return memory == other.memory && offsetBytes == other.offsetBytes && axes == other.axes;
    }
};

struct Transform {
    /// -1 for a plan that the snippet does not make.
    int plan = -1;
    Sweep input;
    Sweep output;
    /// What the function's name says; none for cufftXtExec.
    std::optional<TransformType> type;
    Direction direction = Direction::Forward;
};

/// A copy. The last axis of each side counts bytes.
struct Transfer {
    Sweep to;
    Sweep from;
};

/// An assignment to elements of an array.
struct Store {
    Sweep to;
    /// The samples that the value comes from, and how: see Sample.
    std::vector<Sweep> sources;
    int degree = 0;
    std::optional<double> factor;
    /// The kernel that does it; empty on the host.
    std::string kernel;
};

/// Host code reads elements of an array.
struct Load {
    Sweep from;
};

/// Host code multiplies or divides elements that it has read.
struct Rescale {
    int memory = 0;
    std::optional<double> factor;
};

/// An array goes to code that is not in the snippet.
struct Escape {
    int memory = 0;
    std::string function;
};

struct Event {
    std::variant<Transform, Transfer, Store, Load, Rescale, Escape> what;
    Site site;
};

struct Program {
    std::deque<Memory> memories;
    std::vector<PlanCall> plans;
    std::vector<Event> events;
    /// Statements that could not be parsed, and calls of cuFFT or CUDA that are not modelled.
    std::vector<Origin> unreadLines;
    /// What had to be assumed, one phrase each.
    std::set<std::string> assumptions;
    /// Names whose values would replace those assumptions.
    std::set<std::string> doubtfulSymbols;
    bool hasMain = false;
};

} // namespace faltung::layout::source
