/* Makes the OpenCL calls of one case; see README.md. They are in main(), at the end.
 * It exits with 1 if a call fails or a value is wrong, and with 2 if it lacks a device or a file.
 */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_event last_launch;
static int checks;

void check_code(cl_int code, const char* call) {
    if (code == CL_SUCCESS) return;
    printf("FAILED: error %d from %s\n", code, call);
    exit(1);
}

#define CHECK(call) check_code(call, #call)
#define SET(kernel, index, type, value) set_bytes(kernel, index, &(type){value}, sizeof(type))

/* Aligned to a page, and followed by a zero byte. */
char* allocate(size_t bytes) {
    char* memory = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    if (memory == NULL) exit(2);
    memory[bytes] = 0;
    return memory;
}

char* load(const char* path, size_t* bytes) {
    FILE* file = fopen(path, "rb");
    const long length = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char* contents = length < 0 || fseek(file, 0, SEEK_SET) != 0 ? NULL : allocate((size_t)length);
    if (contents == NULL || fread(contents, 1, (size_t)length, file) != (size_t)length ||
        (*bytes != 0 && *bytes != (size_t)length)) {
        printf("%s is missing or has the wrong size; run this in its own folder\n", path);
        exit(2);
    }
    fclose(file);
    *bytes = (size_t)length;
    return contents;
}

/* Where that library is, the ICD loader is to load it alone. */
void use_driver(const char* library) {
    FILE* file = fopen(library, "rb");
    if (file == NULL) return;
    fclose(file);
    printf("Loading %s\n", library);
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("OCL_ICD_FILENAMES", library, 1);
}

/* The one of that name, or else the first whose name holds it. */
void open_device(const char* wanted) {
    enum { most = 64 };
    cl_platform_id platforms[most];
    cl_uint platform_count = 0;
    char name[1024] = "";
    char version[1024] = "";
    int is_exact = 0;
    setvbuf(stdout, NULL, _IONBF, 0);
    if (clGetPlatformIDs(most, platforms, &platform_count) != CL_SUCCESS) platform_count = 0;
    for (cl_uint p = 0; p < platform_count && p < most; ++p) {
        cl_device_id devices[most];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, most, devices, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < most; ++d) {
            CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof(name), name, NULL));
            printf("Found %s\n", name);
            const int is_it = strcmp(name, wanted) == 0;
            if (is_exact || strstr(name, wanted) == NULL || (device != NULL && !is_it)) continue;
            platform = platforms[p];
            device = devices[d];
            is_exact = is_it;
        }
    }
    if (device == NULL) {
        printf("No device is called '%s'; pick another with make run DEVICE=NAME\n", wanted);
        exit(2);
    }
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, NULL));
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof(version), version, NULL));
    printf("Running on %s, driver %s\n", name, version);
    cl_int code = CL_SUCCESS;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check_code(code, "clCreateContext");
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
    check_code(code, "clCreateCommandQueue");
}

cl_program from_source(const char* path) {
    size_t bytes = 0;
    cl_int code = CL_SUCCESS;
    char* text = load(path, &bytes);
    cl_program program = clCreateProgramWithSource(context, 1, (const char**)&text, &bytes, &code);
    check_code(code, "clCreateProgramWithSource");
    free(text);
    return program;
}

cl_program from_binary(const char* path) {
    size_t bytes = 0;
    cl_int code = CL_SUCCESS;
    char* binary = load(path, &bytes);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &bytes,
                                                   (const unsigned char**)&binary, NULL, &code);
    check_code(code, "clCreateProgramWithBinary");
    free(binary);
    return program;
}

cl_program from_module(const char* path) {
    cl_program (*create)(cl_context, const void*, size_t, cl_int*) = NULL;
    void* address = clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    if (address == NULL) {
        printf("The driver takes no SPIR-V\n");
        exit(2);
    }
    memcpy((void*)&create, (const void*)&address, sizeof(create));
    size_t bytes = 0;
    cl_int code = CL_SUCCESS;
    char* module = load(path, &bytes);
    cl_program program = create(context, module, bytes, &code);
    check_code(code, "clCreateProgramWithILKHR");
    free(module);
    return program;
}

cl_program check_build(cl_program program, cl_int code, const char* call) {
    size_t bytes = 0;
    if (code != CL_SUCCESS && program != NULL &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) ==
            CL_SUCCESS) {
        char* text = allocate(bytes);
        if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, text, NULL) ==
            CL_SUCCESS)
            puts(text);
        free(text);
    }
    check_code(code, call);
    return program;
}

cl_program built(cl_program program, const char* options) {
    return check_build(program, clBuildProgram(program, 1, &device, options, NULL, NULL),
                       "clBuildProgram");
}

cl_program compiled(cl_program program, const char* options) {
    return check_build(program,
                       clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL),
                       "clCompileProgram");
}

cl_program linked(cl_uint count, const cl_program* parts, const char* options) {
    cl_int code = CL_SUCCESS;
    cl_program program =
        clLinkProgram(context, 1, &device, options, count, parts, NULL, NULL, &code);
    return check_build(program, code, "clLinkProgram");
}

cl_kernel kernel_of(cl_program program, const char* name) {
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check_code(code, "clCreateKernel");
    return kernel;
}

cl_mem new_buffer(cl_mem_flags flags, size_t bytes, const char* path) {
    cl_int code = CL_SUCCESS;
    char* contents = path == NULL ? NULL : load(path, &bytes);
    cl_mem buffer = clCreateBuffer(context, flags, bytes, contents, &code);
    check_code(code, "clCreateBuffer");
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) free(contents);
    return buffer;
}

cl_mem sub_buffer(cl_mem whole, size_t offset, size_t bytes) {
    const cl_buffer_region region = {offset, bytes};
    cl_int code = CL_SUCCESS;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    check_code(code, "clCreateSubBuffer");
    return part;
}

void set_bytes(cl_kernel kernel, cl_uint index, const void* value, size_t bytes) {
    CHECK(clSetKernelArg(kernel, index, bytes, value));
}

void launch(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local,
            const size_t* offset) {
    if (last_launch != NULL) CHECK(clReleaseEvent(last_launch));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL,
                                 &last_launch));
}

void finish(void) {
    cl_int status = CL_COMPLETE;
    CHECK(clFinish(queue));
    if (last_launch == NULL) return;
    CHECK(clGetEventInfo(last_launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                         NULL));
    check_code(status, "the event of a launch");
}

void fill(cl_mem buffer, size_t offset, size_t bytes, const char* pattern, size_t pattern_bytes) {
    CHECK(clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset, bytes, 0, NULL, NULL));
}

void copy_from(cl_mem to, size_t offset, size_t bytes, cl_mem from, size_t from_offset) {
    CHECK(clEnqueueCopyBuffer(queue, from, to, from_offset, offset, bytes, 0, NULL, NULL));
}

enum way { BY_COPY, BY_MAPPING };

void* map(cl_mem buffer, size_t offset, size_t bytes, cl_map_flags access) {
    cl_int code = CL_SUCCESS;
    void* mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, access, offset, bytes, 0, NULL, NULL, &code);
    check_code(code, "clEnqueueMapBuffer");
    return mapped;
}

void upload(cl_mem buffer, size_t offset, size_t bytes, enum way way, const char* path) {
    char* contents = load(path, &bytes);
    if (way == BY_COPY) {
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes, contents, 0, NULL, NULL));
    } else {
        void* mapped = map(buffer, offset, bytes, CL_MAP_WRITE_INVALIDATE_REGION);
        memcpy(mapped, contents, bytes);
        CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    }
    free(contents);
}

char* download(cl_mem buffer, size_t offset, size_t bytes, enum way way) {
    char* contents = memset(allocate(bytes), 0xff, bytes);
    if (way == BY_COPY) {
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, contents, 0, NULL, NULL));
    } else {
        void* mapped = map(buffer, offset, bytes, CL_MAP_READ);
        memcpy(contents, mapped, bytes);
        CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    }
    finish();
    return contents;
}

struct scalar {
    size_t bytes;
    long double (*value)(const void* array, size_t index);
    int digits; /* Of a float's significand; 0 for an integer. */
    int least_exponent;
};

#define SCALAR(name, digits, least_exponent)                  \
    long double name##_at(const void* array, size_t index) {  \
        return (long double)((const cl_##name*)array)[index]; \
    }                                                         \
    const struct scalar is_##name = {sizeof(cl_##name), name##_at, digits, least_exponent}

SCALAR(char, 0, 0);
SCALAR(uchar, 0, 0);
SCALAR(short, 0, 0);
SCALAR(ushort, 0, 0);
SCALAR(int, 0, 0);
SCALAR(uint, 0, 0);
SCALAR(long, 0, 0);
SCALAR(ulong, 0, 0);
SCALAR(float, 24, -126);
SCALAR(double, 53, -1022);

long double half_at(const void* array, size_t index) {
    const int bits = ((const cl_ushort*)array)[index];
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    long double size =
        exponent == 0 ? ldexpl(fraction, -24) : ldexpl(1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 ? -size : size;
}
const struct scalar is_half = {2, half_at, 11, -14};

long double bfloat16_at(const void* array, size_t index) {
    const cl_uint bits = (cl_uint)((const cl_ushort*)array)[index] << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof(value));
    return value;
}
const struct scalar is_bfloat16 = {2, bfloat16_at, 8, -126};

struct expectation {
    const char* name;
    struct scalar type;
    int lanes;
    double ulps, relative, absolute; /* The error allowed is their sum. */
    const char* field;               /* Unless NULL, only this field of each struct is checked. */
    size_t field_offset, field_length, struct_bytes;
};

/* The scalar need not be aligned. */
long double scalar_at(const char* bytes, struct scalar type) {
    union {
        cl_long whole;
        double real;
    } aligned;
    memcpy(&aligned, bytes, type.bytes);
    return type.value(&aligned, 0);
}

int is_near(long double actual, long double right, const struct expectation* rule) {
    if (actual == right || (isnan(actual) && isnan(right))) return 1;
    if (!isfinite(actual) || !isfinite(right)) return 0;
    const int least = rule->type.least_exponent;
    const int exponent = right != 0 && ilogbl(right) > least ? ilogbl(right) : least;
    const long double ulp =
        rule->type.digits == 0 ? 1 : ldexpl(1, exponent - rule->type.digits + 1);
    return fabsl(actual - right) <=
           rule->ulps * ulp + rule->relative * fabsl(right) + rule->absolute;
}

void check(cl_mem buffer, size_t offset, size_t bytes, enum way way, const char* path,
           struct expectation rule) {
    char* actual = download(buffer, offset, bytes, way);
    char* expected = load(path, &bytes);
    const int digits = rule.type.digits == 0 ? 20 : rule.type.digits / 3 + 1;
    const size_t each = rule.field != NULL ? rule.struct_bytes : bytes;
    /* A vector of three has the room of four. */
    const size_t room = rule.field != NULL
                            ? rule.field_length * (size_t)(rule.lanes == 3 ? 4 : rule.lanes)
                            : bytes / rule.type.bytes;
    for (size_t start = 0; start < bytes; start += each) {
        for (size_t i = 0; i < room; ++i) {
            const size_t at = start + rule.field_offset + i * rule.type.bytes;
            const long double is = scalar_at(actual + at, rule.type);
            const long double right = scalar_at(expected + at, rule.type);
            if ((rule.lanes == 3 && i % 4 == 3) || is_near(is, right, &rule)) continue;
            printf("FAILED: %s", rule.name);
            if (rule.field != NULL) printf("[%zu].%s", start / each, rule.field);
            if (rule.field == NULL || room > 1) printf("[%zu]", rule.lanes == 3 ? i - i / 4 : i);
            printf(" is %.*Lg, expected %.*Lg\n", digits, is, digits, right);
            exit(1);
        }
    }
    ++checks;
    free(actual);
    free(expected);
}

int main(int argc, char** argv) {
    open_device(argc < 2 ? "" : argv[1]);
    if (last_launch != NULL) CHECK(clReleaseEvent(last_launch));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    puts(checks > 0 ? "PASSED" : "All calls succeeded. No result was checked; see README.md");
    return 0;
}
