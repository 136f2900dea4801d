// Stands between Qt's GLX plugin and the driver.

#include "tests/ui/abuse/harness/graphics_reset.h"

#include <dlfcn.h>
#include <set>
#include <string>

#include <GL/glx.h>

namespace {

std::set<GLXContext> intactContexts;
std::set<GLXContext> lostContexts;
/// Xvfb's GLX cannot make contexts that report resets, so there that is feigned too.
bool isFeigningRobustness = false;

template <class Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Pointer>
Pointer extension(const char* name) {
    return reinterpret_cast<Pointer>(
        real<decltype(glXGetProcAddress)>("glXGetProcAddress")(reinterpret_cast<const GLubyte*>(name)));
}

GLenum resetStatus() {
    static const auto driversStatus =
        extension<PFNGLGETGRAPHICSRESETSTATUSARBPROC>("glGetGraphicsResetStatusARB");
    GLXContext context = real<GLXContext()>("glXGetCurrentContext")();
    return lostContexts.contains(context) ? GL_UNKNOWN_CONTEXT_RESET : driversStatus();
}

GLXContext createContext(Display* display, GLXFBConfig config, GLXContext shared, Bool isDirect,
                         const int* attributes) {
    constexpr int plain[]{GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3, None};
    const auto create = extension<PFNGLXCREATECONTEXTATTRIBSARBPROC>("glXCreateContextAttribsARB");
    GLXContext context = create(display, config, shared, isDirect, isFeigningRobustness ? plain : attributes);
    lostContexts.erase(context);
    // What shares with a lost context is lost with it.
    (lostContexts.contains(shared) ? lostContexts : intactContexts).insert(context);
    return context;
}

} // namespace

const char* glXQueryExtensionsString(Display* display, int screen) {
    static const std::string extensions = [&] {
        const std::string own =
            real<decltype(glXQueryExtensionsString)>("glXQueryExtensionsString")(display, screen);
        isFeigningRobustness = own.find("GLX_ARB_create_context_robustness") == std::string::npos;
        return own + " GLX_ARB_create_context_robustness";
    }();
    return extensions.c_str();
}

__GLXextFuncPtr glXGetProcAddress(const GLubyte* name) {
    const std::string_view text = reinterpret_cast<const char*>(name);
    if (text == "glGetGraphicsResetStatusARB") {
        return reinterpret_cast<__GLXextFuncPtr>(resetStatus);
    }
    if (text == "glXCreateContextAttribsARB") {
        return reinterpret_cast<__GLXextFuncPtr>(createContext);
    }
    return real<decltype(glXGetProcAddress)>("glXGetProcAddress")(name);
}

void faltung::test::loseAllContexts() {
    lostContexts.merge(intactContexts);
    intactContexts.clear();
}
