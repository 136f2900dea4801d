#include "core/data/io/naming.h"

#include <fmt/format.h>

namespace faltung {

void rethrowNaming(const Path& path) {
    const auto named = [&](std::string_view cause) { return fmt::format("{}: {}", path.string(), cause); };
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const AmbiguousInput& error) {
        throw AmbiguousInput(named(error.what()), error.question(), error.readings());
    } catch (const NeedsRawLayout& error) {
        throw NeedsRawLayout(named(error.what()));
    } catch (const NeedsSampleRate& error) {
        throw NeedsSampleRate(named(error.what()));
    } catch (const OutOfRange& error) {
        throw OutOfRange(named(error.cause()));
    } catch (const InputError& error) {
        throw InputError(named(error.what()));
    } catch (const OutOfMemory& error) {
        throw OutOfMemory(named(error.what()));
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(named("not enough memory"));
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(named(error.code().message()));
    } catch (const Error& error) {
        throw Error(named(error.what()));
    }
}

} // namespace faltung
