// OpenBLAS's sdot, with one call per core, since it does not spread one call over them.
#include "peer.hpp"

#include <cblas.h>

#include <future>
#include <thread>

int main(int count, char** arguments) {
    return peer::serve(count, arguments, [](const peer::Request& request) {
        std::vector<float> a(request.size);
        std::vector<float> b(request.size);
        peer::fill<float>(a, 1);
        peer::fill<float>(b, 2);
        const std::size_t parts = std::thread::hardware_concurrency();
        const auto dot_part = [&](std::size_t part) {
            const std::size_t begin = a.size() * part / parts;
            const auto length = static_cast<int>(a.size() * (part + 1) / parts - begin);
            return cblas_sdot(length, &a[begin], 1, &b[begin], 1);
        };
        float dot = 0;
        const auto body = [&] {
            std::vector<std::future<float>> others;
            for (std::size_t part = 1; part < parts; ++part) {
                others.push_back(std::async(std::launch::async, dot_part, part));
            }
            dot = dot_part(0);
            for (auto& other : others) dot += other.get();
        };
        peer::report(request, [&] { return peer::Times{{"kernel", peer::host_ns(body)}}; });
        peer::check_sum<float>(dot, a, b);
    });
}
