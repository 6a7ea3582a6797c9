/*
 * An OpenCL driver for the tests, which misbehaves on demand. It compiles nothing: every kernel adds
 * 1 to the first int of its one buffer, and words in the source say what else is to happen.
 *
 * MISBEHAVE          hang-listing, crash-listing, gpu, roomy (takes large buffers), or grumble (talks as it starts)
 * MISBEHAVE_VERSION  the driver's version
 * MISBEHAVE_GIB      the size of the device's memory
 * MISBEHAVE_ALONE    if set, only one process at a time gets a context
 * MISBEHAVE_STATE    a folder, for what lasts from one process to the next
 */

#ifndef DEFAULT_VERSION
#define DEFAULT_VERSION " 1.0 "
#endif
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

typedef struct {
    cl_icd_dispatch *dispatch;
    char *bytes;
    void *other;
} Object;

static cl_icd_dispatch table;
static Object platform = {&table, 0, 0}, device = {&table, 0, 0};
static int poisoned;

static const char *variable(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }
static int mode(const char *name) { return !strcmp(variable("MISBEHAVE", ""), name); }
static int says(const Object *program, const char *word) { return strstr(program->bytes, word) != NULL; }
static void hang(void) { for (;;) usleep(100000); }
static void crash(void) { *(volatile int *)8 = 0; }

static const char *state_path(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", variable("MISBEHAVE_STATE", "."), name);
    return path;
}

static FILE *state(const char *name, const char *how) { return fopen(state_path(name), how); }

static int is_noted(const char *name) {
    FILE *file = state(name, "r");
    return file && !fclose(file);
}

static void note(const char *name) {
    FILE *file = state(name, "a");
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
}

static void *make(const void *bytes, size_t size, void *other, cl_int *status) {
    Object *object = malloc(sizeof *object);
    *object = (Object){&table, memcpy(calloc(size + 1, 1), bytes, size), other};
    if (status) *status = CL_SUCCESS;
    return object;
}

static cl_int answer(const void *value, size_t size, size_t room, void *place, size_t *size_place) {
    if (place && room < size) return CL_INVALID_VALUE;
    if (place) memcpy(place, value, size);
    if (size_place) *size_place = size;
    return CL_SUCCESS;
}

#define TEXT_ANSWER(text) answer(text, strlen(text) + 1, room, place, size)
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, place, size)
#define INFO cl_uint name, size_t room, void *place, size_t *size

static cl_int list(Object *only, void **objects, cl_uint *count) {
    if (objects) *objects = only;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint room, void **platforms, cl_uint *count) {
    if (mode("hang-listing")) hang();
    if (mode("crash-listing")) crash();
    return list(&platform, platforms, count);
}

static cl_int get_devices(Object *of, cl_device_type type, cl_uint room, void **devices, cl_uint *count) {
    return list(&device, devices, count);
}

static cl_int platform_info(Object *of, INFO) {
    return TEXT_ANSWER(name == CL_PLATFORM_VERSION ? "OpenCL 1.2 " : name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Misbehave");
}

static cl_int device_info(Object *of, INFO) {
    switch (name) {
    case CL_DEVICE_NAME: return TEXT_ANSWER("Test <b>device</b>");
    case CL_DEVICE_VERSION: return TEXT_ANSWER("OpenCL 1.2 ");
    case CL_DEVICE_OPENCL_C_VERSION: return TEXT_ANSWER("OpenCL C 1.2 ");
    case CL_DRIVER_VERSION: return TEXT_ANSWER(variable("MISBEHAVE_VERSION", DEFAULT_VERSION));
    case CL_DEVICE_EXTENSIONS: return TEXT_ANSWER("");
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, mode("gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(size_t, 64);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(cl_ulong, mode("roomy") ? 1 << 30 : 1 << 20);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return getenv("MISBEHAVE_GIB") ? ANSWER(cl_ulong, atoll(getenv("MISBEHAVE_GIB")) << 30) : CL_INVALID_VALUE;
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(cl_ulong, 1 << 20);
    default: return CL_INVALID_VALUE;
    }
}

static void *create_context(void *properties, cl_uint count, void *devices, void *notify, void *data, cl_int *status) {
#ifndef _WIN32
    if (getenv("MISBEHAVE_ALONE") && lockf(fileno(state("context", "a")), F_TLOCK, 0)) return *status = CL_DEVICE_NOT_AVAILABLE, NULL;
#endif
    if (mode("grumble")) fputs("Unknown host CPU\n", stderr);
    return make("", 0, NULL, status);
}

static void *create_queue(Object *context, Object *on, cl_ulong properties, cl_int *status) { return make("", 0, NULL, status); }

static void *create_buffer(Object *context, cl_ulong flags, size_t size, void *host, cl_int *status) {
    return make(host, size, NULL, status);
}

static void *create_program(Object *context, cl_uint count, const char **texts, const size_t *sizes, cl_int *status) {
    return make(*texts, *sizes, NULL, status);
}

static void flood(FILE *stream) {
    static char megabyte[1 << 20];
    memset(megabyte, 'x', sizeof megabyte);
    for (int i = 0; i < 100; i++) fwrite(megabyte, 1, sizeof megabyte, stream);
}

static cl_int build(Object *program, cl_uint count, void *devices, const char *options, void *notify, void *data) {
    if (is_noted("wedged")) return CL_BUILD_PROGRAM_FAILURE;
    if (says(program, "note_start")) note("started");
#ifdef _WIN32
    if (says(program, "fork_child"))
        CreateProcessA(NULL, (char[]){"linger"}, NULL, NULL, FALSE, 0, NULL, NULL, &(STARTUPINFOA){sizeof(STARTUPINFOA)}, &(PROCESS_INFORMATION){0});
#else
    if (says(program, "fork_child")) {
        if (!fork()) setsid(), note("started"), hang();
        if (!fork()) note("started"), hang();
    }
    for (int i = 0; says(program, "crowd_itself") && i < 32; i++)
        if (!fork()) for (;;) {}
    if (says(program, "be_killed")) raise(SIGKILL);
    if (says(program, "lower_priority") && nice(19) < 0) abort();
#endif
    if (says(program, "meet_left")) note("left");
    if (says(program, "meet_right")) note("right");
    while (says(program, "meet_") && !(is_noted("left") && is_noted("right"))) usleep(10000);
    if (says(program, "hang_build")) hang();
    if (says(program, "hang_once") && !is_noted("has_hung")) note("has_hung"), hang();
    if (says(program, "abort_build")) fputs("LLVM ERROR: no rule\n", stderr), abort();
    while (says(program, "wait_for_release") && !is_noted("released")) usleep(10000);
    while (says(program, "hoard_and_crash")) *(volatile char *)malloc(64 << 20) = 0;
    for (clock_t began = clock(); says(program, "compute") && clock() - began < CLOCKS_PER_SEC / 20;) {}
    if (says(program, "exit_quietly")) exit(0);
    if (says(program, "flood_output")) flood(stdout), flood(stderr);
    if (says(program, "leak")) memset(program->other = malloc(600 << 20), 1, 600 << 20);
    if (says(program, "chatter")) printf("{\"Ended\":{\"status\":\"fail\"}}\n");
    return says(program, "flood_log") || says(program, "full_disk") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int build_info(Object *program, Object *on, INFO) {
    if (says(program, "flood_log")) return answer(memset(malloc(100 << 20), '\xff', 100 << 20), 100 << 20, room, place, size);
    return TEXT_ANSWER(says(program, "full_disk") ? "error: No space left on device" : "");
}

static cl_int release_program(Object *program) {
    if (says(program, "crash_release")) crash();
    return CL_SUCCESS;
}

/* A kernel holds its program's source, and its buffer. */
static void *create_kernel(Object *program, const char *name, cl_int *status) {
    return make(program->bytes, strlen(program->bytes), NULL, status);
}

static cl_int kernel_info(Object *kernel, INFO) { return ANSWER(cl_uint, 1); }

static cl_int group_info(Object *kernel, Object *on, INFO) {
    return name == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, 64) : CL_INVALID_VALUE;
}

static cl_int set_argument(Object *kernel, cl_uint index, size_t size, void **value) {
    kernel->other = *value;
    return CL_SUCCESS;
}

static cl_int launch(Object *queue, Object *kernel, cl_uint dimensions, void *offset, void *global, void *local,
                     cl_uint count, void *waits, void **event) {
    int wrong = poisoned && says(kernel, "victim");
    if (says(kernel, "hang_launch")) note("started"), hang();
    if (says(kernel, "short_once") && !is_noted("was_short")) return note("was_short"), CL_OUT_OF_RESOURCES;
    if (says(kernel, "needs_card")) {
        if (is_noted("on_card")) note("collided");
        note("on_card");
        usleep(50000);
        remove(state_path("on_card"));
    }
    if (says(kernel, "poison")) poisoned = 1;
    if (says(kernel, "wrong_once") && !is_noted("was_wrong")) note("was_wrong"), wrong = 1;
    if (says(kernel, "wrong_from_2")) wrong = atoi(variable("MISBEHAVE_VERSION", DEFAULT_VERSION)) >= 2;
    if (says(kernel, "stray") && says(kernel, "unmapped")) crash();
    if (says(kernel, "stray")) wrong = 1;
    if (says(kernel, "wedge")) note("wedged"), crash();
    if (says(kernel, "be_reset")) return note("reset"), CL_OUT_OF_RESOURCES;
#ifdef _WIN32
    /* With another C library than the agent's, and not flushed. */
    if (says(kernel, "greet")) ((int (*)(const char *))GetProcAddress(LoadLibraryA("ucrtbase"), "puts"))("hello");
#endif
    for (int i = 0; says(kernel, "drip") && i < 100; i++) putchar('.'), fflush(stdout), usleep(30000);
    while (says(kernel, "babble")) flood(stdout);
    if (says(kernel, "dawdle")) usleep(30000);
    if (!says(kernel, "add_nothing")) *(int *)((Object *)kernel->other)->bytes += wrong ? 2 : 1;
    if (event) *event = make("", 0, NULL, NULL);
    return CL_SUCCESS;
}

static cl_int event_info(Object *event, INFO) { return ANSWER(cl_int, CL_COMPLETE); }
static cl_int no_info(Object *of, INFO) { return CL_PROFILING_INFO_NOT_AVAILABLE; }
static cl_int succeed(Object *object) { return CL_SUCCESS; }

static cl_int read_buffer(Object *queue, Object *buffer, cl_bool blocking, size_t offset, size_t size, void *host,
                          cl_uint count, void *waits, void *event) {
    memcpy(host, buffer->bytes + offset, size);
    return CL_SUCCESS;
}

#define USE(entry, function) .entry = (void *)function
static cl_icd_dispatch table = {
    USE(clGetPlatformInfo, platform_info), USE(clGetDeviceIDs, get_devices), USE(clGetDeviceInfo, device_info),
    USE(clCreateContext, create_context), USE(clCreateCommandQueue, create_queue), USE(clCreateBuffer, create_buffer),
    USE(clCreateProgramWithSource, create_program), USE(clBuildProgram, build), USE(clGetProgramBuildInfo, build_info),
    USE(clCreateKernel, create_kernel), USE(clGetKernelInfo, kernel_info), USE(clGetKernelWorkGroupInfo, group_info),
    USE(clSetKernelArg, set_argument), USE(clEnqueueNDRangeKernel, launch), USE(clEnqueueReadBuffer, read_buffer),
    USE(clGetEventInfo, event_info), USE(clGetEventProfilingInfo, no_info), USE(clFinish, succeed),
    USE(clReleaseProgram, release_program), USE(clReleaseContext, succeed), USE(clReleaseCommandQueue, succeed),
    USE(clReleaseKernel, succeed), USE(clReleaseMemObject, succeed), USE(clReleaseEvent, succeed),
};

EXPORT void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clGetPlatformInfo")) return platform_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : get_platforms;
}
