// CUB's scan and reduction, cuBLAS's dot and gemm, and cudaMemcpy, timed as the runner times its
// own: between an upload and a download, by the device's clock, and queued behind a spinning
// kernel.
#include "peer.hpp"

#include <cublas_v2.h>

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <functional>

namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

/// Keeps the stream busy while the host enqueues what is timed.
__global__ void hold_stream() {
    for (const long long start = clock64(); clock64() - start < 500'000;) {
    }
}

/// As good as no work, to show what CUDA's events add to every kernel's time.
__global__ void copy_byte(const char* in, char* out) {
    *out = *in;
}

template <class Body>
double device_ns(const Body& body) {
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    hold_stream<<<1, 1>>>();
    check(cudaEventRecord(start));
    body();
    check(cudaEventRecord(end));
    check(cudaDeviceSynchronize());
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return milliseconds * 1e6;
}

/// Pinned host memory and its twin on the device, for the life of the object.
template <class T>
struct Mirror {
    explicit Mirror(std::size_t count, unsigned seed) {
        T* pinned = nullptr;
        check(cudaMallocHost(&pinned, count * sizeof(T)));
        check(cudaMalloc(&device, count * sizeof(T)));
        host = {pinned, count};
        peer::fill<T>(host, seed);
    }
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;
    ~Mirror() {
        cudaFreeHost(host.data());
        cudaFree(device);
    }
    void upload(cudaStream_t stream = nullptr) const {
        check(cudaMemcpyAsync(device, host.data(), host.size_bytes(), cudaMemcpyHostToDevice,
                              stream));
    }
    void download(cudaStream_t stream = nullptr) const {
        check(cudaMemcpyAsync(host.data(), device, host.size_bytes(), cudaMemcpyDeviceToHost,
                              stream));
    }

    std::span<T> host;
    T* device = nullptr;
};

template <class Upload, class Kernel, class Download>
void round_trips(const peer::Request& request, const Upload& upload, const Kernel& kernel,
                 const Download& download) {
    peer::report(request, [&] {
        return peer::Times{{"upload", device_ns(upload)},
                           {"kernel", device_ns(kernel)},
                           {"download", device_ns(download)}};
    });
}

template <class T>
void scan(const peer::Request& request) {
    const Mirror<T> in{request.size, 1};
    const Mirror<T> out{request.size, 2};
    void* scratch = nullptr;
    std::size_t scratch_bytes = 0;
    const auto kernel = [&] {
        check(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, in.device, out.device,
                                            static_cast<int>(request.size)));
    };
    kernel();
    check(cudaMalloc(&scratch, scratch_bytes));
    round_trips(request, [&] { in.upload(); }, kernel, [&] { out.download(); });
    peer::check_sum<T>(out.host.back(), in.host);
}

template <class T>
struct Product {
    const T* a;
    const T* b;
    __device__ T operator()(int i) const { return a[i] * b[i]; }
};

/// Its phases are the two libraries.
template <class T>
void dot(const peer::Request& request) {
    const Mirror<T> a{request.size, 1};
    const Mirror<T> b{request.size, 2};
    const Mirror<T> result{1, 3};
    const int count = static_cast<int>(request.size);
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    check(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    const auto with_cublas = [&] {
        if constexpr (std::is_same_v<T, float>) {
            check(cublasSdot(handle, count, a.device, 1, b.device, 1, result.device));
        } else {
            check(cublasDdot(handle, count, a.device, 1, b.device, 1, result.device));
        }
    };
    void* scratch = nullptr;
    std::size_t scratch_bytes = 0;
    const auto with_cub = [&] {
        check(cub::DeviceReduce::TransformReduce(
            scratch, scratch_bytes, thrust::counting_iterator<int>{0}, result.device, count,
            cuda::std::plus<T>{}, Product<T>{a.device, b.device}, T{0}));
    };
    with_cub();
    check(cudaMalloc(&scratch, scratch_bytes));
    std::map<std::string, T> results;
    const auto after_upload = [&](const char* name, const auto& kernel) {
        device_ns([&] {
            a.upload();
            b.upload();
        });
        const double time = device_ns(kernel);
        device_ns([&] { result.download(); });
        results[name] = result.host[0];
        return std::pair{name, time};
    };
    peer::report(request, [&] {
        return peer::Times{after_upload("cuBLAS", with_cublas), after_upload("CUB", with_cub)};
    });
    for (const auto& [name, sum] : results) peer::check_sum<T>(sum, a.host, b.host);
}

void gemm(const peer::Request& request) {
    const std::size_t side = request.size;
    const Mirror<float> a{side * side, 1};
    const Mirror<float> b{side * side, 2};
    const Mirror<float> c{side * side, 3};
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    // The default mode keeps floats off the tensor cores.
    check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
    const auto upload = [&] {
        a.upload();
        b.upload();
    };
    const auto kernel = [&] {
        const int n = static_cast<int>(side);
        const float one = 1;
        const float zero = 0;
        // cuBLAS goes by columns.
        check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.device, n, a.device, n,
                          &zero, c.device, n));
    };
    round_trips(request, upload, kernel, [&] { c.download(); });
    std::vector<float> column(side);
    for (std::size_t k = 0; k < side; ++k) column[k] = b.host[k * side];
    peer::check_sum<float>(c.host[0], a.host.first(side), column);
}

void copy(const peer::Request& request) {
    const Mirror<char> in{request.size, 1};
    const Mirror<char> out{request.size, 2};
    const auto kernel = [&] {
        if (request.size == 1) {
            copy_byte<<<1, 1>>>(in.device, out.device);
            return check(cudaGetLastError());
        }
        check(cudaMemcpyAsync(out.device, in.device, request.size, cudaMemcpyDeviceToDevice));
    };
    round_trips(request, [&] { in.upload(); }, kernel, [&] { out.download(); });
    if (!std::equal(in.host.begin(), in.host.end(), out.host.begin())) {
        throw std::runtime_error{"the copy differs"};
    }
}

/// Both ways at once, by each clock, and one way by the host's.
void duplex(const peer::Request& request) {
    const Mirror<char> up{request.size, 1};
    const Mirror<char> down{request.size, 2};
    // These wait for the default stream, and it for them.
    std::array<cudaStream_t, 2> streams{};
    for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));
    const auto both = [&] {
        up.upload(streams[0]);
        down.download(streams[1]);
    };
    const auto to_the_end = [](const auto& body) {
        return peer::host_ns([&] {
            body();
            check(cudaDeviceSynchronize());
        });
    };
    peer::report(request, [&] {
        return peer::Times{{"duplex", device_ns(both)},
                           {"both_ways", to_the_end(both)},
                           {"one_way", to_the_end([&] { up.upload(); })}};
    });
}

void pageable(const peer::Request& request) {
    std::vector<char> in(request.size);
    std::vector<char> out(request.size);
    peer::fill<char>(in, 1);
    char* device = nullptr;
    check(cudaMalloc(&device, request.size));
    const auto timed_copy = [&](char* to, const char* from) {
        return peer::host_ns([&] {
            check(cudaMemcpy(to, from, request.size, cudaMemcpyDefault));
            check(cudaDeviceSynchronize());
        });
    };
    peer::report(request, [&] {
        return peer::Times{{"upload", timed_copy(device, in.data())},
                           {"download", timed_copy(out.data(), device)}};
    });
    if (in != out) throw std::runtime_error{"the copy differs"};
}

}  // namespace

int main(int count, char** arguments) {
    const std::map<std::string, std::function<void(const peer::Request&)>> works{
        {"copy", copy},
        {"duplex", duplex},
        {"pageable", pageable},
        {"gemm", gemm},
        {"dot_f32", dot<float>},
        {"dot_f64", dot<double>},
        {"scan_f32", scan<float>},
        {"scan_f64", scan<double>},
        {"scan_u32", scan<std::uint32_t>},
        {"scan_u64", scan<std::uint64_t>},
        {"scan_i64", scan<std::int64_t>}};
    return peer::serve(count, arguments,
                       [&](const peer::Request& request) { works.at(request.work)(request); });
}
