// CUB's scan, cuBLAS's dot and gemm, and cudaMemcpy, timed as the runner times its own: between an
// upload and a download, by the device's clock, and queued behind a spinning kernel.
#include "peer.hpp"

#include <cublas_v2.h>

#include <cub/device/device_scan.cuh>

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

/// Pinned host memory and its twin on the device, for the life of the process.
template <class T>
struct Mirror {
    explicit Mirror(std::size_t count, unsigned seed) {
        T* pinned = nullptr;
        check(cudaMallocHost(&pinned, count * sizeof(T)));
        check(cudaMalloc(&device, count * sizeof(T)));
        host = {pinned, count};
        peer::fill<T>(host, seed);
    }
    void upload() const {
        check(cudaMemcpyAsync(device, host.data(), host.size_bytes(), cudaMemcpyHostToDevice));
    }
    void download() const {
        check(cudaMemcpyAsync(host.data(), device, host.size_bytes(), cudaMemcpyDeviceToHost));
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

void dot(const peer::Request& request) {
    const Mirror<float> a{request.size, 1};
    const Mirror<float> b{request.size, 2};
    const Mirror<float> result{1, 3};
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    check(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    const auto upload = [&] {
        a.upload();
        b.upload();
    };
    const auto kernel = [&] {
        check(cublasSdot(handle, static_cast<int>(request.size), a.device, 1, b.device, 1,
                         result.device));
    };
    round_trips(request, upload, kernel, [&] { result.download(); });
    peer::check_sum<float>(result.host[0], a.host, b.host);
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

}  // namespace

int main(int count, char** arguments) {
    return peer::serve(count, arguments, [](const peer::Request& request) {
        if (request.work == "copy") return copy(request);
        if (request.work == "gemm") return gemm(request);
        if (request.work == "dot") return dot(request);
        return request.work == "scan_u32" ? scan<std::uint32_t>(request) : scan<float>(request);
    });
}
