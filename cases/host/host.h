/* What the host programs share. A program ends with status 0 if the driver is right, with 77 if the
   device lacks something, and with 1 if the driver is wrong. Its last line on stderr says why. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* The usual buffer holds this many values. */
#define ITEMS 64
#define BYTES (ITEMS * sizeof(cl_uint))

/* This kernel appends a decimal digit to each value, so a result shows which launches ran, and in
   what order. */
#define APPEND_SOURCE                                    \
    "kernel void k(global uint *values, uint digit) {\n" \
    "    size_t i = get_global_id(0);\n"                 \
    "    values[i] = values[i] * 10 + digit;\n"          \
    "}\n"

/* This kernel stores an expression in each value. */
#define STORE_SOURCE(expression) \
    "kernel void k(global uint *values) { values[get_global_id(0)] = " expression "; }\n"

static cl_device_id device;
static int device_version; /* OpenCL 1.2 is 12. */
static cl_context context;
static cl_command_queue queue;

/* Verdicts. They skip the exit handlers, since the specification does not say what a driver does
   there with objects that are still alive. */

static inline _Noreturn void pass(void) {
    _exit(0);
}

__attribute__((format(printf, 2, 3)))
static inline void expect(int holds, const char *complaint, ...) {
    if (holds) return;
    va_list arguments;
    va_start(arguments, complaint);
    flockfile(stderr);
    vfprintf(stderr, complaint, arguments);
    fputc('\n', stderr);
    _exit(1);
}

static inline void need(int present, const char *what) {
    if (present) return;
    fprintf(stderr, "needs %s\n", what);
    _exit(77);
}

static inline void check(cl_int error, const char *call) {
    int name_length = (int)strcspn(call, "(");
    expect(error == CL_SUCCESS, "%.*s returned %d", name_length, call, error);
}

#define CHECK(call) check(call, #call)

/* This calls a function whose last parameter receives the error, and gives its result. */
#define CREATE(function, ...) ({                                    \
    cl_int create_error = CL_SUCCESS;                               \
    __auto_type created = function(__VA_ARGS__, &create_error);     \
    check(create_error, #function);                                 \
    created;                                                        \
})

#define DEVICE_INFO(type, name) ({                                  \
    type info = 0;                                                  \
    CHECK(clGetDeviceInfo(device, name, sizeof info, &info, NULL)); \
    info;                                                           \
})

/* Set-up. */

static inline void start(void) {
    cl_platform_id platform;
    char version[1024];
    int major = 0, minor = 0;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    sscanf(version, "OpenCL %d.%d", &major, &minor);
    device_version = major * 10 + minor;
    need(device_version >= 12, "OpenCL 1.2");
    context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = CREATE(clCreateCommandQueue, context, device, 0);
}

static inline void start_out_of_order(void) {
    start();
    cl_bitfield mode = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_bitfield modes = DEVICE_INFO(cl_bitfield, CL_DEVICE_QUEUE_PROPERTIES);
    need((modes & mode) != 0, "out-of-order queues");
    CHECK(clReleaseCommandQueue(queue));
    queue = CREATE(clCreateCommandQueue, context, device, mode);
}

static inline void start_with_svm(cl_bitfield capability, const char *name) {
    start();
    need(device_version >= 20, "OpenCL 2.0");
    cl_bitfield capabilities = DEVICE_INFO(cl_bitfield, CL_DEVICE_SVM_CAPABILITIES);
    need((capabilities & capability) != 0, name);
    cl_uint address_bits = DEVICE_INFO(cl_uint, CL_DEVICE_ADDRESS_BITS);
    need(address_bits == 8 * sizeof(void *), "pointers as wide as the host's");
}

/* Buffers. */

static inline void set_values(cl_uint *values, cl_uint value) {
    for (int i = 0; i < ITEMS; i++) values[i] = value;
}

static inline void expect_values(const cl_uint *values, cl_uint wanted, const char *what) {
    for (int i = 0; i < ITEMS; i++)
        expect(values[i] == wanted, "%s holds %u, not %u", what, values[i], wanted);
}

static inline cl_mem buffer_of(cl_uint value) {
    cl_uint values[ITEMS];
    set_values(values, value);
    return CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, BYTES, values);
}

static inline void expect_buffer(cl_command_queue reader, cl_mem buffer, cl_uint wanted) {
    cl_uint values[ITEMS] = {0};
    CHECK(clEnqueueReadBuffer(reader, buffer, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
    expect_values(values, wanted, "the buffer");
}

/* Programs and kernels. Every kernel is named `k`. */

static inline cl_program program_of(const char *source) {
    need(DEVICE_INFO(cl_bool, CL_DEVICE_COMPILER_AVAILABLE), "a compiler");
    return CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
}

static inline cl_program build(cl_program program, const char *options) {
    CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

static inline cl_kernel kernel_of(const char *source, const char *options) {
    cl_program program = build(program_of(source), options);
    return CREATE(clCreateKernel, program, "k");
}

/* The launch waits for `after`, unless that is null. */
static inline cl_event launch(cl_command_queue target, cl_kernel kernel, cl_event after) {
    size_t items = ITEMS;
    cl_event done;
    CHECK(clEnqueueNDRangeKernel(target, kernel, 1, NULL, &items, NULL,
                                 after ? 1 : 0, after ? &after : NULL, &done));
    return done;
}

static inline cl_event append(cl_command_queue target, cl_kernel kernel, cl_mem buffer,
                              cl_uint digit, cl_event after) {
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof digit, &digit));
    return launch(target, kernel, after);
}

/* This runs a program's kernel, whose only parameter is a buffer that it must fill. */
static inline void expect_stores(cl_program program, cl_uint wanted) {
    cl_kernel kernel = CREATE(clCreateKernel, program, "k");
    cl_mem buffer = buffer_of(0);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clReleaseEvent(launch(queue, kernel, NULL)));
    expect_buffer(queue, buffer, wanted);
    CHECK(clFinish(queue));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
}

struct binary {
    size_t size;
    unsigned char *bytes;
};

static inline struct binary binary_of(cl_program program) {
    struct binary binary = {0, NULL};
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size_t), &binary.size, NULL));
    need(binary.size > 0, "program binaries");
    binary.bytes = malloc(binary.size);
    need(binary.bytes != NULL, "more host memory");
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &binary.bytes, NULL));
    return binary;
}

static inline cl_program load(struct binary binary) {
    const unsigned char *bytes = binary.bytes;
    return CREATE(clCreateProgramWithBinary, context, 1, &device, &binary.size, &bytes, NULL);
}

/* Events and callbacks. */

static inline cl_int status_of(cl_event event) {
    cl_int status;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static inline void CL_CALLBACK count_call(cl_event event, cl_int status, void *calls) {
    (void)event;
    (void)status;
    atomic_fetch_add((atomic_int *)calls, 1);
}

/* A callback may come late and on any thread, so this waits for five seconds or more. */
static inline void await_calls(atomic_int *calls, int wanted, const char *what) {
    for (int naps = 0; naps < 1000 && *calls < wanted; naps++) usleep(5000);
    int seen = *calls;
    expect(seen == wanted, "%s was called %d times, not %d", what, seen, wanted);
}

/* Threads and processes. */

static inline pthread_t spawn(void *(*work)(void *), void *argument) {
    pthread_t thread;
    need(pthread_create(&thread, NULL, work, argument) == 0, "another thread");
    return thread;
}

/* This runs `work` on four threads, and hands each a pointer to its number, from 1 to 4. */
static inline void on_four_threads(void *(*work)(void *)) {
    static cl_uint numbers[4] = {1, 2, 3, 4};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) threads[i] = spawn(work, &numbers[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

static atomic_int gate_is_open;

static inline void *pause_and_open(void *gate) {
    usleep(50000);
    gate_is_open = 1;
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

/* A gate is a user event that commands wait for. Another thread opens it after a pause, which gives
   a wrong driver the time to run ahead. No pause, however long or short, fails a right one. */
static inline void open_later(cl_event gate) {
    pthread_detach(spawn(pause_and_open, gate));
}

/* A driver need not survive a fork, so call this before `start`. */
static inline pid_t start_child(void (*work)(void)) {
    pid_t child = fork();
    need(child >= 0, "another process");
    if (child > 0) return child;
    start();
    work();
    pass();
}

/* Unless the child passes, this process ends in the same way. */
static inline void await_child(pid_t child) {
    int status = 0;
    need(waitpid(child, &status, 0) == child, "a child process to wait for");
    if (WIFSIGNALED(status)) raise(WTERMSIG(status));
    expect(WIFEXITED(status), "a child process was killed");
    if (WEXITSTATUS(status) != 0) _exit(WEXITSTATUS(status));
}

/* Leaks. */

static inline long resident_kib(void) {
#ifdef __GLIBC__
    /* Otherwise a leak could hide in the pages that a compiler has freed. */
    malloc_trim(0);
#endif
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    need(file && fscanf(file, "%*s %ld", &pages) == 1, "Linux's count of resident memory");
    fclose(file);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

/* A pool stops growing and a leak does not, so only growth in each of five rounds counts. */
static inline void expect_no_leak(void (*work)(void), long limit_kib, const char *what) {
    int growing_rounds = 0;
    while (growing_rounds < 5) {
        long before = resident_kib();
        work();
        if (resident_kib() - before <= limit_kib) break;
        growing_rounds++;
    }
    expect(growing_rounds < 5, "the process keeps growing, although %s are released", what);
}
