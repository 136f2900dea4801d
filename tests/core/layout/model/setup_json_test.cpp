#include "core/layout/check.h"
#include "core/layout/setup_json.h"
#include "tests/core/layout/fixtures/setups.h"

#include <gmock/gmock.h>

namespace faltung::layout {
namespace {

TEST(SetupJson, KeepsEverything) {
    for (const std::string& name : test::galleryNames()) {
        layout::Setup setup = withAllFixes(test::example(name));
        setup.steps.push_back({Opaque{{setup.buffers[0].name, 16}, "say \"hi\"\n"}, {12, "k<<<1, 1>>>();"}});
        setup.unknowns = {"what n is"};
        setup.buffers[0].isUpperBound = setup.hasUnseenSteps = true;
        EXPECT_EQ(setupFromJson(setupToJson(setup)), setup) << name;
    }
}

TEST(SetupJson, AcceptsAByteOrderMarkAndComments) {
    EXPECT_EQ(setupFromJson("\xEF\xBB\xBF{\r\n// mine\r\n\"faltungSetup\": 1, \"title\": \"x\"}").title, "x");
}

TEST(SetupJson, AcceptsWholeNumbersWithAPoint) {
    EXPECT_EQ(setupFromJson(R"({"faltungSetup": 1.0, "data": {"shape": [4.0, 1e3]}})").data.shape,
              (Shape{4, 1000}));
}

TEST(SetupJson, NamesTheFieldAtFault) {
    const std::pair<std::string, const char*> cases[] = {
        {R"("plans": [{"name": "p", "type": "R2C", "n": [4,]}])", "at or after the field n"},
        {R"("plans": [{"name": "p", "type": "R2C", "n": [4.5]}])", "plans[0].n[0] must be a whole number"},
        {R"("plans": [{"name": "p", "type": "R2C", "n": [18446744073709551615]}])", "plans[0].n[0]"},
        {R"("plans": [{"name": "p", "type": "R2R", "n": [4]}])", "plans[0].type must be one of"},
        {R"("plans": [{"name": "p", "n": [4]}])", "plans[0].type must be given"},
        {R"("plans": [{"name": "p", "type": "R2C", "n": [4], "odsit": 3}])", "plans[0].odsit is not a field"},
        {R"("buffers": [{"name": "b", "bytes": -8}])", "bytes must be at least 1"},
        {R"("steps": [{"do": "jump"}])", "steps[0].do"},
        {R"("steps": [7])", "steps[0].do"},
        {R"("steps": [{"do": "read", "from": "nowhere"}])", "'nowhere'"},
        {R"("data": {"shape": [2], "values": [1, 2, 3]})", "values holds 3 numbers"},
        {R"("data": )" + std::string(100000, '['), "nested"}};
    for (const auto& [members, message] : cases) {
        const std::string text = "{\"faltungSetup\": 1, " + members + "}";
        EXPECT_THAT([&] { setupFromJson(text); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    }
    for (const char* text : {"{}", "[]", R"({"faltungSetup": 2})"}) {
        EXPECT_THAT([&] { setupFromJson(text); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr("faltungSetup")));
    }
}

} // namespace
} // namespace faltung::layout
