#include "core/engine/module.h"

#include "gpu/engine/cuda_engine.h"

extern "C" [[gnu::visibility("default")]] faltung::Engine* FALTUNG_MODULE_FACTORY() {
    return faltung::makeCudaEngine().release();
}
