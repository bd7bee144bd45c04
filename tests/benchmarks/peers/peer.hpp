// What all peers share. Each is run as `PEER WORK ITERATIONS SIZE...`, checks its results, and
// prints one line of "size phase median_ns" per size and phase.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

struct Request {
    std::string work;
    std::size_t size;
    int iterations;
};

using Times = std::map<std::string, double>;

/// `iteration` returns its phases' times. The first is a warm-up.
template <class Iteration>
void report(const Request& request, const Iteration& iteration) {
    iteration();
    std::map<std::string, std::vector<double>> samples;
    for (int i = 0; i < request.iterations; ++i) {
        for (const auto& [phase, nanoseconds] : iteration()) samples[phase].push_back(nanoseconds);
    }
    for (auto& [phase, times] : samples) {
        std::sort(times.begin(), times.end());
        std::cout << request.size << ' ' << phase << ' ' << times[times.size() / 2] << '\n';
    }
}

template <class Body>
double host_ns(const Body& body) {
    const auto start = std::chrono::steady_clock::now();
    body();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
}

/// Small whole numbers of both signs, so that a sum is exact in any order and can be checked.
template <class T>
void fill(std::span<T> values, unsigned seed) {
    std::uint64_t state = seed;
    for (T& value : values) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        value = static_cast<T>(static_cast<int>((state >> 32U) * 15 >> 32U) - 7);
    }
}

template <class T>
void check_sum(T actual, std::span<const T> values, std::span<const T> factors = {}) {
    T sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        sum += values[i] * (factors.empty() ? 1 : factors[i]);
    if (actual != sum) throw std::runtime_error{"the peer's result is wrong"};
}

template <class Run>
int serve(int count, char** arguments, const Run& run) {
    try {
        if (count < 4) throw std::runtime_error{"expected WORK ITERATIONS SIZE..."};
        for (int i = 3; i < count; ++i)
            run(Request{arguments[1], std::stoull(arguments[i]), std::stoi(arguments[2])});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

}  // namespace peer
