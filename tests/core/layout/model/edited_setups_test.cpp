#include "core/cpu/fftw_plan_runner.h"
#include "core/layout/check.h"
#include "core/layout/code/program.h"
#include "core/layout/fields.h"
#include "core/layout/model/memory/memory_map.h"
#include "core/layout/setup_json.h"
#include "tests/core/layout/fixtures/setups.h"
#include "tests/support/arrays.h"

#include <gtest/gtest.h>

namespace faltung::layout {
namespace {

/// Makes the edits that the form allows, blindly.
class Editor {
public:
    Editor(Setup& setup, std::mt19937& random) : m_setup(setup), m_random(random) {}

    void edit() {
        switch (pick(7)) {
        case 0:
            return editField(m_setup.data);
        case 1:
            return editField(any(m_setup.buffers));
        case 2:
            any(m_setup.plans).planner = Planner::PlanMany;
            return editField(any(m_setup.plans));
        case 3:
            return std::swap(any(m_setup.steps), any(m_setup.steps));
        case 4:
            any(m_setup.steps).action = makeAction(pick(actionNames.size()));
            for (Step& step : m_setup.steps) {
                for (Pointer* pointer : pointersOf(step.action)) {
                    pointer->buffer = pointer->buffer.empty() ? any(m_setup.buffers).name : pointer->buffer;
                }
            }
            return;
        default:
            return editField(any(m_setup.steps).action);
        }
    }

private:
    std::size_t pick(std::size_t count) { return test::between(0, static_cast<Index>(count) - 1, m_random); }

    template <class Part>
    Part& any(std::vector<Part>& parts) {
        return parts[pick(parts.size())];
    }

    void editField(auto& part) {
        std::size_t count = 0;
        visitFields(part, [&](const Label&, auto&) { ++count; });
        std::size_t before = pick(count);
        visitFields(part, [&](const Label&, auto& field) {
            if (before-- == 0) {
                change(field);
            }
        });
    }

    template <class Value>
    void change(Value& value) {
        if constexpr (std::is_same_v<Value, Index>) {
            value =
                pick(6) == 0 ? Index{1} << test::between(31, 58, m_random) : test::between(0, 20, m_random);
        } else if constexpr (std::is_same_v<Value, Shape>) {
            value.resize(value.empty() || pick(3) == 0 ? 1 + pick(3) : value.size(), 2);
            change(any(value));
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(pick(NamesOf<Value>::names.size()));
        } else if constexpr (std::is_same_v<Value, Pointer>) {
            value = {any(m_setup.buffers).name, pick(3) == 0 ? test::between(0, 40, m_random) : 0};
        } else if constexpr (requires { value.has_value(); }) {
            change(value ? *value : value.emplace());
        }
    }

    Setup& m_setup;
    std::mt19937& m_random;
};

bool isValid(const Setup& setup) {
    try {
        validate(setup);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

TEST(EditedSetups, AreRefusedOrHandledThroughout) {
    std::mt19937 random(7);
    const auto runner = makeFftwPlanRunner();
    std::vector<layout::Setup> examples;
    std::ranges::transform(test::galleryNames(), std::back_inserter(examples), test::example);
    int replayed = 0;
    for (std::size_t trial = 0; trial < 800; ++trial) {
        layout::Setup setup = examples[trial % examples.size()];
        setup.data.values.clear();
        for (Index edits = test::between(1, 4, random); edits > 0; --edits) {
            Editor(setup, random).edit();
        }
        if (!isValid(setup)) {
            continue;
        }
        SCOPED_TRACE(setupToJson(setup));
        for (const Finding& finding : check(setup).findings) {
            ASSERT_TRUE(isValid(withFix(setup, finding))) << finding.kind;
        }
        const MemoryMap map(setup);
        bool isSmall = volumeOf(setup.data.shape) < 8192 && setup.data.count.value_or(1) < 100;
        for (const Lane& lane : map.lanes()) {
            ASSERT_FALSE(map.cellAt(lane, 0).indices.empty());
            isSmall = isSmall && lane.access.endByte() < 8192 && volumeOf(lane.access.lattice.counts) < 8192;
        }
        if (isSmall) {
            ASSERT_NE(generateProgram(setup).find("int main"), std::string::npos);
            ASSERT_NO_THROW(replay(setup, *runner));
            ++replayed;
        }
    }
    EXPECT_GT(replayed, 250);
}

} // namespace
} // namespace faltung::layout
