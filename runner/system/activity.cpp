#include "system/activity.hpp"

#include "model/failure.hpp"
#include "system/backtrace.hpp"
#include "system/crash_handler.hpp"
#include "text/text.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstring>

namespace runner {
namespace {

struct Page {
    std::array<char, 64> activity;
    std::size_t progress_bytes;
    std::array<char, 16384> progress;
};

Page* shared_page = nullptr;
std::size_t progress_room = 0;
const char* current_activity = "";

/// Returns the one that it replaces.
const char* show_activity(const char* name) {
    if (shared_page != nullptr) {
        std::strncpy(shared_page->activity.data(), name, shared_page->activity.size() - 1);
    }
    return std::exchange(current_activity, name);
}

}  // namespace

ActivityPage::ActivityPage() : page_{memfd_create("activity", MFD_CLOEXEC)} {
    // A limit on the size of files holds for this one too, and must not stop the run.
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const auto bytes = static_cast<off_t>(std::min<rlim_t>(sizeof(Page), limit.rlim_cur));
    if (!page_ || ftruncate(page_.get(), bytes) != 0) {
        throw Refusal{"cannot share memory with a worker: {}", system_error_text()};
    }
}

std::string ActivityPage::current_call() const {
    decltype(Page::activity) name{};
    if (pread(page_.get(), name.data(), name.size() - 1, 0) <= 0) return "";
    return one_line(name.data());
}

std::string ActivityPage::progress() const {
    Page page{};
    if (pread(page_.get(), &page, sizeof(page), 0) <= 0) return "";
    return {page.progress.data(), std::min(page.progress_bytes, page.progress.size())};
}

std::vector<std::string> ActivityPage::backtrace() const {
    std::string written(16384, '\0');
    const ssize_t got = pread(page_.get(), written.data(), written.size(), sizeof(Page));
    return readable_backtrace(
        written.substr(0, static_cast<std::size_t>(std::max<ssize_t>(got, 0))));
}

void ActivityPage::forget_progress() const {
    constexpr std::size_t none = 0;
    [[maybe_unused]] const ssize_t written =
        pwrite(page_.get(), &none, sizeof(none), offsetof(Page, progress_bytes));
}

void publish_progress(std::string_view bytes) {
    if (shared_page == nullptr || bytes.size() > progress_room) return;
    shared_page->progress_bytes = bytes.copy(shared_page->progress.data(), bytes.size());
}

void publish_activities(int descriptor) {
    const off_t room =
        lseek(descriptor, 0, SEEK_END) - static_cast<off_t>(offsetof(Page, progress));
    void* page = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (page != MAP_FAILED && room > 0) {
        shared_page = static_cast<Page*>(page);
        progress_room = static_cast<std::size_t>(room);
    }
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    // The descriptor stands at the page's end.
    if (progress_room == sizeof(Page::progress)) leave_backtrace_on(descriptor);
}

Activity::Activity(const char* name) : outer_{show_activity(name)} {}

Activity::~Activity() {
    show_activity(outer_);
}

}  // namespace runner
