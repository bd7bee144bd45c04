// Boost.Compute's scan on the first OpenCL CPU device, by the host's clock.
#define CL_TARGET_OPENCL_VERSION 120
#include "peer.hpp"

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>

namespace {

namespace compute = boost::compute;

compute::device cpu_device() {
    for (const compute::device& device : compute::system::devices()) {
        if ((device.type() & CL_DEVICE_TYPE_CPU) != 0) return device;
    }
    throw std::runtime_error{"there is no OpenCL CPU device"};
}

template <class T>
void scan(const peer::Request& request) {
    const compute::device device = cpu_device();
    const compute::context context{device};
    compute::command_queue queue{context, device};
    std::vector<T> values(request.size);
    peer::fill<T>(values, 1);
    const compute::vector<T> in(values.begin(), values.end(), queue);
    compute::vector<T> out(request.size, context);
    peer::report(request, [&] {
        const auto body = [&] {
            compute::inclusive_scan(in.begin(), in.end(), out.begin(), queue);
            queue.finish();
        };
        return peer::Times{{"kernel", peer::host_ns(body)}};
    });
    peer::check_sum<T>((out.end() - 1).read(queue), values);
}

}  // namespace

int main(int count, char** arguments) {
    return peer::serve(count, arguments, [](const peer::Request& request) {
        return request.work == "scan_u32" ? scan<cl_uint>(request) : scan<float>(request);
    });
}
