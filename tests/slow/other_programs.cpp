// Captures programs whose kernels and OpenCL calls are other people's.
#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(other_programs, Sandbox)

void expect_verified_replay(const Sandbox& sandbox, const std::string& program,
                            const std::string& output) {
    const Ran ran = sandbox.expect(0, "runner capture --out taken -- " + program);
    BOOST_TEST(ran.out == output);
    BOOST_TEST(mentions(ran.err, " passed."));
    BOOST_TEST(!contains(ran.err, "Left out"), ran.err);
    const Json record = sandbox.records("taken/workload.yaml --set iterations=1").at(0);
    BOOST_TEST(ended(record, "passed"));
    BOOST_TEST(record["verified"] == true);
}

BOOST_AUTO_TEST_CASE(a_pyopencl_script) {
    write("dot.py", R"(import numpy, pyopencl, pyopencl.array as array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
x = array.to_device(queue, numpy.arange(1000, dtype="int32"))
print(array.dot(x, x + 1).get()))");
    expect_verified_replay(*this, "/usr/bin/python3 dot.py", "333333000\n");
}

BOOST_AUTO_TEST_CASE(a_clblast_matrix_product) {
    write("product.c", R"(#define CL_TARGET_OPENCL_VERSION 120
        #include <clblast_c.h>
        #include <stdio.h>
        enum { n = 40 };
        int main(void) {
            cl_platform_id platform;
            cl_device_id device;
            clGetPlatformIDs(1, &platform, NULL);
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
            cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
            cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
            float values[n * n];
            for (int i = 0; i < n * n; ++i) values[i] = 2;
            cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
            cl_mem c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
            CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n,
                         1, a, 0, n, a, 0, n, 0, c, 0, n, &queue, NULL);
            clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
            printf("%g\n", values[n]);
        })");
    expect(0, "cc product.c -lclblast -lOpenCL -o product");
    expect_verified_replay(*this, "./product", "160\n");
}

BOOST_AUTO_TEST_SUITE_END()
