// std::inclusive_scan, and memcpy on all cores.
#include "peer.hpp"

#include <barrier>
#include <cstring>
#include <numeric>
#include <thread>

namespace {

template <class T>
void scan(const peer::Request& request) {
    std::vector<T> in(request.size);
    std::vector<T> out(request.size);
    peer::fill<T>(in, 1);
    peer::report(request, [&] {
        const auto body = [&] { std::inclusive_scan(in.begin(), in.end(), out.begin()); };
        return peer::Times{{"kernel", peer::host_ns(body)}};
    });
    peer::check_sum<T>(out.back(), in);
}

void copy(const peer::Request& request) {
    std::vector<char> in(request.size);
    std::vector<char> out(request.size);
    peer::fill<char>(in, 1);
    const std::size_t threads = std::thread::hardware_concurrency();
    peer::report(request, [&] {
        // The clock starts once all threads exist.
        std::barrier line{static_cast<std::ptrdiff_t>(threads)};
        const auto copy_part = [&](std::size_t part) {
            const std::size_t begin = in.size() * part / threads;
            std::memcpy(out.data() + begin, in.data() + begin,
                        in.size() * (part + 1) / threads - begin);
            line.arrive_and_wait();
        };
        std::vector<std::jthread> others;
        for (std::size_t part = 1; part < threads; ++part) {
            others.emplace_back([&, part] {
                line.arrive_and_wait();
                copy_part(part);
            });
        }
        line.arrive_and_wait();
        return peer::Times{{"kernel", peer::host_ns([&] { copy_part(0); })}};
    });
    if (in != out) throw std::runtime_error{"the copy differs"};
}

}  // namespace

int main(int count, char** arguments) {
    return peer::serve(count, arguments, [](const peer::Request& request) {
        if (request.work == "copy") return copy(request);
        return request.work == "scan_u32" ? scan<std::uint32_t>(request) : scan<float>(request);
    });
}
