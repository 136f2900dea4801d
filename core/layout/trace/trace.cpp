#include "core/layout/trace/trace.h"

#include "core/layout/cufft_codes.h"
#include "core/layout/model/words.h"
#include "core/layout/trace/format.h"

#include <charconv>
#include <fmt/format.h>
#include <fstream>
#include <map>
#include <sstream>

namespace faltung::layout::trace {

namespace {

/// Each process records up to `mostCalls`, and a program may have many.
constexpr Index mostCallsInAll = 20 * mostCalls;

/// The fields of one record.
class Fields {
public:
    explicit Fields(const std::string& line) {
        std::istringstream words(line);
        words >> kind;
        for (std::string word; words >> word;) {
            const std::size_t equals = std::min(word.find('='), word.size() - 1);
            m_values[word.substr(0, equals)] = word.substr(equals + 1);
        }
    }

    bool has(const std::string& key) const { return m_values.contains(key); }

    const std::string& text(const std::string& key) const {
        if (!has(key)) {
            throw InputError(fmt::format("a record of kind '{}' lacks the field '{}'", kind, key));
        }
        return m_values.at(key);
    }

    Shape numbers(const std::string& key) const {
        Shape values;
        std::istringstream list(text(key));
        for (std::string item; std::getline(list, item, ',');) {
            const char* end = item.data() + item.size();
            if (const auto read = std::from_chars(item.data(), end, values.emplace_back());
                read.ec != std::errc() || read.ptr != end) {
                throw InputError(fmt::format("the field '{}' must hold whole numbers", key));
            }
        }
        return values;
    }

    Index number(const std::string& key) const {
        const Shape values = numbers(key);
        if (values.size() != 1) {
            throw InputError(fmt::format("the field '{}' must hold one number", key));
        }
        return values.front();
    }

    /// A size or an address.
    Index count(const std::string& key) const {
        const Index value = number(key);
        if (value < 0 || value > Index{1} << 57) {
            throw InputError(fmt::format("the field '{}' cannot be {}", key, value));
        }
        return value;
    }

    std::string kind;

private:
    std::map<std::string, std::string> m_values;
};

PlanRecord planFrom(const Fields& fields) {
    FftPlan fft{.n = fields.numbers("n"), .batch = fields.number("batch")};
    const auto type = typeFromCodes(fields.numbers("types"));
    PlanRecord plan{fields.text("function"), fields.number("status")};
    plan.description =
        fmt::format("{}, n {}, batch {}", type ? nameOf(*type) : "another type", braces(fft.n), fft.batch);
    for (const Side side : bothSides) {
        const auto [embed, stride, dist] = argumentNames(side);
        fft.on(side) = {std::nullopt, fields.number(stride), fields.number(dist)};
        if (fields.has(embed)) {
            fft.on(side).embed = fields.numbers(embed);
            plan.description += ", " + embeddingText(fft.on(side), side);
        }
    }
    try {
        fft.type = type.value_or(TransformType::C2C);
        validate({.plans = {{"plan", Planner::PlanMany, fft}}});
        plan.fft = type ? std::optional(fft) : std::nullopt;
    } catch (const InputError& error) {
        plan.description += fmt::format(" ({})", error.what());
    }
    return plan;
}

Argument argumentFrom(const Fields& fields, const std::string& name) {
    // A wild pointer is the program's mistake, and no fault of the file.
    const Index address = fields.number(name) & ((Index{1} << 57) - 1);
    Argument argument{address, address};
    if (fields.has(name + "-bytes")) {
        argument.base = fields.count(name + "-base");
        argument.bytes = fields.count(name + "-bytes");
        if (address < argument.base || address - argument.base >= *argument.bytes) {
            throw InputError(fmt::format("the field '{}' lies outside its allocation", name));
        }
    }
    return argument;
}

class Reader {
public:
    explicit Reader(const std::filesystem::path& path) : m_file(path, std::ios::binary) {
        std::error_code error;
        m_fileBytes = static_cast<Index>(std::filesystem::file_size(path, error));
        if (error || !m_file) {
            throw InputError(error ? error.message() : "cannot be read");
        }
        m_trace.path = path;
    }

    Trace read() {
        const auto header = nextLine();
        if (!header || !header->starts_with(signature)) {
            throw InputError("is not a trace that `faltung trace` wrote");
        }
        if (*header != fmt::format("{}{}", signature, formatVersion)) {
            throw InputError(fmt::format("has the version '{:.20}', and this Faltung reads version {}",
                                         header->substr(signature.size()), formatVersion));
        }
        while (m_position < m_fileBytes &&
               std::ssize(m_trace.calls) + std::ssize(m_trace.plans) < mostCallsInAll) {
            const auto line = nextLine();
            const Fields fields(line.value_or(""));
            const Capture payload{m_position, fields.has("size") ? fields.count("size") : 0};
            if (!line || payload.bytes > m_fileBytes - m_position) {
                break;
            }
            take(fields, payload);
            if (payload.bytes > 0) {
                m_file.seekg(m_position += payload.bytes);
            }
            m_wholeBytes = m_position;
        }
        if (m_wholeBytes < m_fileBytes) {
            m_trace.gaps.emplace_back("the end of the trace, which is cut short or too long");
        }
        return std::move(m_trace);
    }

private:
    std::optional<std::string> nextLine() {
        std::array<char, 2048> line{};
        if (!m_file.getline(line.data(), line.size()) || m_file.eof()) {
            return std::nullopt;
        }
        m_position += m_file.gcount();
        return line.data();
    }

    void take(const Fields& fields, const Capture& payload) {
        const auto idIn = [&](const char* key) {
            return std::pair(fields.number("process"), fields.number(key));
        };
        if (fields.kind == "command") {
            m_trace.command.resize(lesser<Index>(payload.bytes, 1000));
            m_file.read(m_trace.command.data(), std::ssize(m_trace.command));
        } else if (fields.kind == "plan") {
            m_plans[idIn("id")] = static_cast<int>(m_trace.plans.size());
            m_trace.plans.push_back(planFrom(fields));
        } else if (fields.kind == "exec") {
            m_calls[idIn("id")] = m_trace.calls.size();
            m_trace.calls.push_back(
                {fields.number("process"), m_plans.contains(idIn("plan")) ? m_plans[idIn("plan")] : -1,
                 fields.text("function"),
                 fields.number("direction") == 1 ? Direction::Inverse : Direction::Forward,
                 argumentFrom(fields, "in"), argumentFrom(fields, "out"), fields.number("pooled") != 0,
                 fields.number("callback") != 0});
        } else if (fields.kind == "data" && m_calls.contains(idIn("exec"))) {
            Call& call = m_trace.calls[m_calls[idIn("exec")]];
            (fields.text("side") == "in" ? call.input : call.output).capture = payload;
        } else if (fields.kind == "done" && m_calls.contains(idIn("exec"))) {
            m_trace.calls[m_calls[idIn("exec")]].status = fields.number("status");
        } else if (fields.kind == "omitted" && m_trace.gaps.size() < 8) {
            m_trace.gaps.push_back(fields.text("what") == "calls"
                                       ? fmt::format("the calls after the first {} different ones", mostCalls)
                                       : "transforms that are spread over several cards");
        } else if (fields.kind == "exit") {
            m_trace.ending = fields.has("signal")
                                 ? fmt::format("was killed by signal {}", fields.number("signal"))
                                 : fmt::format("exited with status {}", fields.number("status"));
        }
        m_trace.isLinked = m_trace.isLinked || fields.kind == "linked";
    }

    std::ifstream m_file;
    Index m_fileBytes = 0;
    Index m_position = 0;
    Index m_wholeBytes = 0;
    Trace m_trace;
    /// From a process and its own number to a place in the trace.
    std::map<std::pair<Index, Index>, int> m_plans;
    std::map<std::pair<Index, Index>, std::size_t> m_calls;
};

} // namespace

Trace readTrace(const std::filesystem::path& path) {
    try {
        return Reader(path).read();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Array loadCapture(const Trace& trace, const Call& call, Side side) {
    const ElementType element = trace.fftOf(call)->elementOn(side);
    const Capture& capture = call.on(side).capture;
    Array values = Array::uninitialized({capture.bytes / element.bytes()}, element.precision, element.domain);
    if (values.size() > 0 && !std::ifstream(trace.path, std::ios::binary)
                                  .seekg(capture.position)
                                  .read(static_cast<char*>(values.mutableData()), values.bytes())) {
        throw InputError(trace.path.string() + ": has changed since it was opened");
    }
    return values;
}

void beginTrace(const std::filesystem::path& path, std::string_view command) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << fmt::format("{}{}\ncommand size={}\n{}", signature, formatVersion, command.size(), command)
               << std::flush)) {
        throw InputError(path.string() + ": cannot be written");
    }
}

void endTrace(const std::filesystem::path& path, int statusOrSignal, bool wasKilled) {
    std::ofstream(path, std::ios::binary | std::ios::app)
        << fmt::format("exit {}={}\n", wasKilled ? "signal" : "status", statusOrSignal);
}

} // namespace faltung::layout::trace
