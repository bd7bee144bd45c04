#include "opencl/watcher.hpp"

#include <dlfcn.h>

namespace runner {
namespace {

using Listener = void (*)(const watch::Expected*);

Listener listener() {
    static void* const library = dlopen(watch::library_name, RTLD_LAZY | RTLD_NOLOAD);
    return library == nullptr ? nullptr
                              : reinterpret_cast<Listener>(dlsym(library, watch::expect_function));
}

}  // namespace

bool is_watched() {
    return listener() != nullptr;
}

void tell_watcher(const watch::Expected& expected) {
    if (is_watched()) listener()(&expected);
}

}  // namespace runner
