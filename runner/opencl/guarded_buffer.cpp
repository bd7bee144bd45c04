#include "opencl/guarded_buffer.hpp"

#include "opencl/transfers.hpp"
#include "opencl/watcher.hpp"

#include <dlfcn.h>
#include <clrunner/random.hpp>

#include <cstring>
#include <map>

namespace runner {
namespace {

/// No byte is 0 or poison. As floats and as doubles the words lie near 2 or -2, since adding to a
/// huge number or a NaN would leave it as it was.
const std::vector<std::byte>& guard_pattern(std::size_t number) {
    constexpr std::size_t patterns = 252;
    static std::map<std::size_t, std::vector<std::byte>> made;
    std::vector<std::byte>& pattern = made[number % patterns];
    const clrunner::Random random{0, 0};
    constexpr std::array<std::uint64_t, 4> top_bytes{0x3f, 0x40, 0xbf, 0xc0};
    for (std::uint64_t i = pattern.size(); i < GuardedBuffer::guard_bytes; ++i) {
        std::uint64_t byte = 1 + (random.at<std::uint32_t>(i) + 37 * (number % patterns)) % 253;
        if (i % 4 == 3) byte = top_bytes.at(number % 4);
        if (i % 8 == 6) byte = (number % 2 == 0 ? 0xf0 : 0x01) + byte % 15;
        pattern.push_back(static_cast<std::byte>(byte));
    }
    return pattern;
}

/// The ICD loader's function, which the one at the end of this file stands in front of.
cl_mem create_sub_buffer(auto... arguments) {
    static const auto create =
        reinterpret_cast<decltype(&clCreateSubBuffer)>(dlsym(RTLD_NEXT, "clCreateSubBuffer"));
    return create(arguments...);
}

}  // namespace

GuardedBuffer::GuardedBuffer(const cl::Context& context, Timeline& timeline, std::uint64_t bytes,
                             std::size_t number, bool guarded, const DeviceMemory& kind)
    : bytes_{bytes}, whole_{kind} {
    const std::uint64_t with_guards = bytes + (guarded ? 2 * guard_bytes : 0);
    if (kind.storage == Storage::svm) {
        whole_.handle = (svm_ = allocate_svm(context, with_guards)).get();
    } else if (kind.storage == Storage::image) {
        whole_.handle = objects_.emplace_back(create_image(context, kind.image))();
    } else {
        whole_.handle =
            objects_.emplace_back(cl::Buffer{context, CL_MEM_READ_WRITE, with_guards})();
    }
    inner_ = whole_;
    if (!guarded || kind.storage == Storage::image) return;
    if (kind.storage == Storage::svm) {
        inner_.handle = whole_.pointer(guard_bytes);
    } else {
        const cl_buffer_region region{guard_bytes, bytes};
        cl_int code = CL_SUCCESS;
        inner_.handle = objects_.emplace_back(
            create_sub_buffer(whole_.mem(), cl_mem_flags{CL_MEM_READ_WRITE},
                              cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region, &code),
            false)();
        if (code != CL_SUCCESS) throw cl::Error{code, "clCreateSubBuffer"};
    }
    pattern_ = &guard_pattern(number);
    enqueue_write(timeline, whole_, 0, *pattern_);
    enqueue_write(timeline, whole_, guard_bytes + bytes, *pattern_);
}

void GuardedBuffer::read_guards(Timeline& timeline) {
    if (pattern_ == nullptr) return;
    seen_.resize(2 * guard_bytes);
    enqueue_read(timeline, whole_, 0, std::span{seen_}.first(guard_bytes));
    enqueue_read(timeline, whole_, guard_bytes + bytes_, std::span{seen_}.last(guard_bytes));
}

void GuardedBuffer::tell_watcher_of_guards(const std::string& title) const {
    if (pattern_ == nullptr) return;
    const auto tell = [&](const std::string& name, std::uint64_t offset) {
        tell_watcher({whole_.handle, offset, guard_bytes, pattern_->data(), name.c_str(), "uchar"});
    };
    tell("before the start of " + title + ", guard", 0);
    tell("past the end of " + title + ", guard", guard_bytes + bytes_);
}

std::optional<std::int64_t> GuardedBuffer::stray_write() const {
    if (pattern_ == nullptr) return std::nullopt;
    const std::byte* before = seen_.data();
    const std::byte* after = before + guard_bytes;
    if (std::memcmp(after, pattern_->data(), guard_bytes) != 0) {
        const auto* changed = std::mismatch(pattern_->begin(), pattern_->end(), after).second;
        return static_cast<std::int64_t>(bytes_) + (changed - after);
    }
    if (std::memcmp(before, pattern_->data(), guard_bytes) == 0) return std::nullopt;
    const std::reverse_iterator backwards{after};
    return backwards - std::mismatch(pattern_->rbegin(), pattern_->rend(), backwards).second - 1;
}

}  // namespace runner

/// OpenCL makes no sub-buffer of a sub-buffer, which a guarded buffer is. A plugin may ask for one
/// through a buffer's handle, so the runner exports this in the ICD loader's place.
extern "C" [[gnu::visibility("default")]] cl_mem clCreateSubBuffer(
    cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
    const void* buffer_create_info, cl_int* errcode_ret) {
    const auto ask = [buffer](cl_mem_info query, auto value) {
        clGetMemObjectInfo(buffer, query, sizeof(void*), static_cast<void*>(&value), nullptr);
        return value;
    };
    cl_mem whole = ask(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{});
    if (whole != nullptr && buffer_create_info != nullptr) {
        auto region = *static_cast<const cl_buffer_region*>(buffer_create_info);
        if (region.origin + region.size <= ask(CL_MEM_SIZE, std::size_t{})) {
            region.origin += ask(CL_MEM_OFFSET, std::size_t{});
            return runner::create_sub_buffer(whole, flags, buffer_create_type, &region,
                                             errcode_ret);
        }
    }
    return runner::create_sub_buffer(buffer, flags, buffer_create_type, buffer_create_info,
                                     errcode_ret);
}
