#include "tests/gpu/tracer/mock/mock.h"

#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int r2c = 0x2a;
constexpr int c2r = 0x2c;
constexpr int c2c = 0x29;
constexpr int d2z = 0x6a;

int plan2d(int rows, int columns, int type) {
    int plan = 0;
    cufftPlan2d(&plan, rows, columns, type);
    return plan;
}

void roundTrip(std::size_t bytes) {
    float* data = mockAllocate(bytes);
    cufftExecR2C(plan2d(6, 4, r2c), data, data);
    cufftExecC2R(plan2d(6, 4, c2r), data, data);
    std::printf("%g\n", data[0]);
}

void batched(bool hasOutputEmbed) {
    int n[] = {4, 4};
    int plan = 0;
    if (cufftPlanMany(&plan, 2, n, n, 1, 16, hasOutputEmbed ? n : nullptr, 1, 16, d2z, 8) == 0) {
        cufftExecD2Z(plan, mockAllocate(1024), mockAllocate(1536));
    }
}

void swapped() {
    float* image = mockAllocate(24 * 40 * sizeof(float));
    for (int row = 0; row < 24; ++row) {
        for (int column = 0; column < 40; ++column) {
            image[row * 40 + column] = std::sin(0.3F * column) + 0.02F * row;
        }
    }
    cufftExecR2C(plan2d(40, 24, r2c), image, mockAllocate(40 * 13 * 8));
}

void nonHermitian() {
    float* bins = mockAllocate(5 * 8);
    bins[0] = 8;
    bins[1] = 100;
    int plan = 0;
    cufftPlan1d(&plan, 8, c2r, 1);
    cufftExecC2R(plan, bins, mockAllocate(32));
}

void busy() {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([] {
            float* data = mockAllocate(128);
            for (int i = 0; i < 2000; ++i) {
                const int plan = plan2d(4, 4, c2c);
                cufftExecC2C(plan, data, data, -1);
                cufftDestroy(plan);
            }
        });
    }
}

void pooled() {
    float* pool = mockAllocate(2 << 20);
    cufftExecR2C(plan2d(6, 4, r2c), pool + 128, pool + 1024);
}

void crash() {
    roundTrip(128);
    cufftExecC2C(plan2d(4, 4, c2c), nullptr, nullptr, -1);
}

} // namespace

extern "C" void play(const char* scene) {
    const std::map<std::string, void (*)()> scenes{{"right", [] { roundTrip(144); }},
                                                   {"a", [] { roundTrip(128); }},
                                                   {"c", [] { batched(true); }},
                                                   {"refused", [] { batched(false); }},
                                                   {"swapped", swapped},
                                                   {"non-hermitian", nonHermitian},
                                                   {"busy", busy},
                                                   {"pooled", pooled},
                                                   {"crash", crash},
                                                   {"idle", [] {}}};
    scenes.at(scene)();
}

/// Takes a scene, and perhaps the status to exit with.
int main(int argc, char** argv) {
    play(argv[1]);
    return argc > 2 ? std::stoi(argv[2]) : 0;
}
