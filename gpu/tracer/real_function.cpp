#include "gpu/tracer/real_function.h"

#include <dlfcn.h>
#include <link.h>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace faltung::tracer {

namespace {

void* lookUpFrom(const char* library, const char* name) {
    // The handle stays open, so that the function that is remembered cannot be unloaded.
    void* handle =
        library == nullptr || *library == '\0' ? nullptr : dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void* function = handle == nullptr ? nullptr : dlsym(handle, name);
    return function == dlsym(RTLD_DEFAULT, name) ? nullptr : function;
}

std::string anyLoadedCufft() {
    std::string path;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* found) {
            if (std::string_view(library->dlpi_name).find("libcufft.so") == std::string_view::npos) {
                return 0;
            }
            *static_cast<std::string*>(found) = library->dlpi_name;
            return 1;
        },
        &path);
    return path;
}

// Python loads its extensions, and their cuFFT, outside the global scope that RTLD_NEXT searches.
void* lookUp(const char* name, const void* caller) {
    void* function = dlsym(RTLD_NEXT, name);
    if (Dl_info info{}; function == nullptr && dladdr(caller, &info) != 0) {
        function = lookUpFrom(info.dli_fname, name);
    }
    return function != nullptr ? function : lookUpFrom(anyLoadedCufft().c_str(), name);
}

} // namespace

void* realFunction(const char* name, const void* caller) {
    struct Known {
        std::mutex mutex;
        std::map<std::pair<const char*, const void*>, void*> functions;
    };
    static auto* const known = new Known;
    {
        const std::scoped_lock lock(known->mutex);
        if (void* function = known->functions[{name, caller}]) {
            return function;
        }
    }
    void* function = lookUp(name, caller);
    const std::scoped_lock lock(known->mutex);
    return known->functions[{name, caller}] = function;
}

} // namespace faltung::tracer
