#pragma once

#include "core/layout/source/program.h"
#include "core/layout/source/syntax/outline.h"
#include "core/layout/source/syntax/preprocessor.h"

#include <utility>

namespace faltung::layout::source {

/// Reads a snippet from top to bottom and notes what it would do. Nothing is run: only sizes, addresses
/// and handles are worked out. Throws InputError for a text that is too long or too involved.
Program walk(std::string_view text, const Symbols& symbols);

/// Ends the statement that is being read, which is then listed as not understood.
struct NotUnderstood : std::exception {};

/// The outcome of an expression: a value, or a place that has not been read yet.
struct Term {
    Value value;
    std::optional<Address> place;
    /// The place is the second half of a complex element, whose first half tells all.
    bool isImaginaryPart = false;
};

struct Call {
    std::string_view name;
    Range tokens;
    std::vector<Range> argumentTokens;
    std::vector<Range> templateArguments;
    std::vector<Term> arguments;
};

/// The state of one `walk`. Its parts lie in the files that the headings below name.
class Walker {
public:
    Walker(std::string_view text, Tokens tokens, const Symbols& symbols, Budget& budget);

    Program run();
    /// Takes the whole text as one expression.
    bool isTrue();

private:
    struct Scope {
        std::map<std::string_view, Address> variables;
        std::map<std::string_view, Type> types;
        /// Lookup goes from a function's outermost scope straight to the global one.
        bool isFunction = false;
    };

    struct Launch {
        Site site;
        /// For each of x, y and z, the counters of the block, of the thread in it, and of both together.
        std::vector<std::array<int, 3>> counters;
    };

    /// A pass through a loop that is followed step by step.
    struct Pass {
        /// The context's doubt when the loop began.
        std::optional<int> doubtfulFrom;
        bool hasBroken = false;
        bool isCertain = true;
    };

    /// What holds at the place that is being read. Constructs change it, and put it back when they end.
    struct Context {
        /// Whether this code runs is not known. Memories before this one were made outside it.
        std::optional<int> doubtfulFrom;
        /// This code does not run at all.
        bool isMuted = false;
        const Launch* launch = nullptr;
        Pass* pass = nullptr;
        std::map<int, Index> limits;
    };

    struct Frame {
        const Function* function = nullptr;
        /// The context's doubt when the function was entered.
        std::optional<int> doubtfulFrom;
        /// A `return` was passed over, so a later one need not give the function's value.
        bool mayHaveReturned = false;
    };

    class Nested;

    // walker.cpp
    const Token& token(Index ahead = 0) const;
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling);
    /// Steps over the bracket group at the cursor, and returns what is in it.
    Range group(std::string_view opener);
    std::string spell(Range range) const;
    Site siteOf(Range range) const;
    Site siteOf(const Call& call) const;
    void noteUnread(Range range);
    void record(decltype(Event::what) what, const Site& site);
    void runUncalledFunctions();

    // memory.cpp
    Memory& memory(int number) { return m_program.memories[number]; }
    Address newMemory(std::string name, const Type& type);
    Address allocate(std::string name, const Type& element, const Value& bytes, bool isOnDevice);
    Address declare(std::string_view name, const Type& type);
    Address variable(std::string_view name);
    Address member(const Address& object, std::string_view name, std::string spelling);
    Value load(const Address& place);
    Value valueOf(const Term& operand);
    void store(const Address& place, Value value);
    Value symbol(const std::string& name, int from = -1) const;
    Address addressOf(const Value& value);
    Integer newCounter(std::optional<Index> count);
    Sweep sweepOf(const Address& address) const;

    // statements.cpp
    void runBlock(Range range);
    void runStatement();
    bool runKeyword();
    void runIf();
    void runFor();
    void runReturn();
    void runRepeated(Range body);
    void passOverReturn();
    bool unroll(Range condition, Range step, Range body, std::optional<Index> trips);
    std::vector<std::string_view> changedVariables(Range range);

    // declarations.cpp
    const Type* namedType(std::string_view name) const;
    std::optional<Type> readType(bool mayBeUnknown);
    Type readTemplateType(std::string_view name, const std::vector<Range>& arguments);
    std::optional<Type> typeIn(Range range);
    bool readPointers(Type& type);
    void readExtents(Type& type);
    bool runDeclaration();
    void runDeclarator(const Type& base);
    void initialize(const Address& place, const std::vector<Range>& values, bool isList);
    void fillContainer(const Address& place, const Value& countOrSource);
    bool runComplexDefinition();
    bool runTypeDefinition();

    // expressions.cpp
    Term evaluate(Range range);
    Value valueIn(Range range) { return valueOf(evaluate(range)); }
    Term assignment();
    Term conditional();
    Term binary(int lowestPrecedence);
    Value apply(std::string_view operation, const Value& a, const Value& b);
    Term unary();
    Term sizeOf();
    Term newArray();
    Term postfix();
    Term primary();
    Term select(const Term& object, Index first);
    void assign(const Term& target, const Value& value);

    // calls.cpp
    Term call(std::string_view name, Index first, std::vector<Range> templateArguments);
    std::vector<Value> valuesOf(const Call& call);
    Value dispatch(const Call& call);
    Value enter(const Function& function, const Call& call);
    void bindParameters(const Function& function, const Call& call);
    Value launch(const Call& call, const std::vector<Range>& configuration);
    std::optional<Value> callMethod(const Term& object, std::string_view name);
    std::optional<Value> callStandard(const Call& call, const std::vector<Value>& values);
    Value callUnknown(const Call& call, const std::vector<Value>& values);

    // cuda_calls.cpp
    bool callCuda(const Call& call, const std::vector<Value>& values);
    void callMalloc(const Call& call, const std::vector<Value>& values);
    void callMemcpy(const Call& call, const std::vector<Value>& values);
    void callPlanner(const Call& call, const std::vector<Value>& values);
    void callExec(const Call& call, const std::vector<Value>& values);

    std::string_view m_text;
    const Symbols& m_symbols;
    Budget& m_budget;
    Outline m_tokens;
    Program m_program;

    /// The cursor, and the end of what it may read.
    Range m_rest;
    Range m_statement;
    std::vector<Scope> m_scopes{1};
    Context m_context;
    /// How many values each counter takes.
    std::vector<std::optional<Index>> m_counts;
    /// Set from a `return` until its function ends.
    std::optional<Value> m_returned;
    std::vector<Frame> m_callStack;
    std::set<const Function*> m_entered;
};

/// Points the cursor at a range, and restores the cursor, the context and the scopes when it ends.
class Walker::Nested {
public:
    Nested(Walker& walker, Range range)
        : m_level(walker.m_budget), m_walker(walker), m_rest(std::exchange(walker.m_rest, range)),
          m_statement(walker.m_statement), m_context(walker.m_context), m_scopeCount(walker.m_scopes.size()) {
    }
    ~Nested() {
        m_walker.m_rest = m_rest;
        m_walker.m_statement = m_statement;
        m_walker.m_context = std::move(m_context);
        m_walker.m_scopes.resize(m_scopeCount);
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

private:
    Budget::Level m_level;
    Walker& m_walker;
    Range m_rest;
    Range m_statement;
    Context m_context;
    std::size_t m_scopeCount;
};

} // namespace faltung::layout::source
