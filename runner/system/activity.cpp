#include "system/activity.hpp"

#include "model/error.hpp"
#include "text/text.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace runner {
namespace {

constexpr std::size_t page_bytes = 64;

char* shared_page = nullptr;
const char* current_activity = "";

/// Returns the one that it replaces.
const char* show_activity(const char* name) {
    if (shared_page != nullptr) std::strncpy(shared_page, name, page_bytes - 1);
    return std::exchange(current_activity, name);
}

}  // namespace

ActivityPage::ActivityPage() : page_{memfd_create("activity", MFD_CLOEXEC)} {
    if (!page_ || ftruncate(page_.get(), page_bytes) != 0) {
        throw Refusal{"cannot share memory with a worker: {}", system_error_text()};
    }
}

std::string ActivityPage::whereabouts() const {
    std::array<char, page_bytes> name{};
    if (pread(page_.get(), name.data(), page_bytes - 1, 0) <= 0 || name[0] == '\0') return "";
    return " in " + one_line(name.data());
}

void publish_activities(int descriptor) {
    void* page = mmap(nullptr, page_bytes, PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (page != MAP_FAILED) shared_page = static_cast<char*>(page);
    close(descriptor);
}

Activity::Activity(const char* name) : outer_{show_activity(name)} {}

Activity::~Activity() {
    show_activity(outer_);
}

}  // namespace runner
