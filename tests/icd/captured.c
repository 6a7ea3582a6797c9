/* An application for the tests of `clmatrix capture`. Each argument names a scene that it plays. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), exit(1)))
#define OK(call) CHECK((call) == CL_SUCCESS)
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

enum { LENGTH = 1024 };

static const char *SOURCE =
    "typedef struct { char c; float f; long l; } Settings;\n"
    "kernel void add(global int *v, int n) { v[get_global_id(0)] += n; }\n"
    "kernel void mix_all(global uchar *out, Settings s, local int *scratch, global int *none,\n"
    "                    float3 w, constant int *in) {\n"
    "    scratch[get_local_id(0)] = in[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    float sum = scratch[3 - get_local_id(0)] * s.f + s.c + s.l + w.z + (none ? 99 : 0);\n"
    "    ((global float *)out)[get_global_id(0)] = sqrt(sum);\n"
    "}\n"
    "kernel void in_turn(global int *a, global int *b) { a[0] += 5; b[0] *= 3; a[256] += b[0]; }\n"
    "kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {\n"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(out, at, read_imagef(in, sampler, at + 1));\n"
    "}\n"
    "kernel void trap(global volatile int *v, int n) {\n"
    "    if (n == 1) *(global volatile int *)(size_t)(v[0] + 8) = 1;\n"
    "    while (n == 2) v[1]++;\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static volatile int is_callback_done;

static cl_program from_source(const char *source) {
    return clCreateProgramWithSource(context, 1, &source, &(size_t){strlen(source)}, NULL);
}

static cl_program build(const char *source, const char *options) {
    cl_program program = from_source(source);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_kernel kernel_named(const char *name) {
    static cl_program program;
    if (!program) program = build(SOURCE, "");
    return clCreateKernel(program, name, NULL);
}

/* The buffer holds 0, 1, 2 and so on. */
static cl_mem series(cl_mem_flags flags) {
    int values[LENGTH];
    for (int i = 0; i < LENGTH; i++) values[i] = i;
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static int first_of(cl_mem buffer) {
    int value;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return value;
}

static void launch(cl_kernel kernel, size_t global) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
}

static cl_mem prepare(cl_kernel kernel, int n) {
    cl_mem buffer = series(0);
    SET(kernel, 0, buffer);
    SET(kernel, 1, n);
    return buffer;
}

/* The program must have a kernel `k` that turns 0 into 7. */
static void run_k(cl_program program) {
    cl_kernel kernel;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    cl_mem buffer = series(0);
    SET(kernel, 0, buffer);
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    CHECK(first_of(buffer) == 7);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
}

static void arguments(void) {
    struct { cl_char c; cl_float f; cl_long l; } settings = {3, 0.3f, 5};
    cl_float3 weights = {{1, 2, 3}};
    cl_mem out = series(CL_MEM_HOST_NO_ACCESS), in = series(CL_MEM_HOST_WRITE_ONLY);
    cl_kernel kernel = kernel_named("mix_all");
    SET(kernel, 0, out);
    SET(kernel, 1, settings);
    OK(clSetKernelArg(kernel, 2, 4 * sizeof(int), NULL));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), NULL));
    SET(kernel, 4, weights);
    SET(kernel, 5, in);
    size_t offset = 8, global = 64, local = 4;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL));
}

static void aliases(void) {
    cl_mem whole = series(0);
    cl_buffer_region region = {256 * sizeof(int), 256 * sizeof(int)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    region.origin *= 2;
    region.size *= 2;
    cl_mem other_part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);

    cl_kernel kernel = kernel_named("in_turn");
    SET(kernel, 0, whole);
    SET(kernel, 1, whole);
    launch(kernel, 1);
    SET(kernel, 0, other_part);
    SET(kernel, 1, part);
    launch(kernel, 1);
}

static void images(void) {
    unsigned char pixels[4 * 4 * 4];
    for (unsigned i = 0; i < sizeof pixels; i++) pixels[i] = 3 * i;
    cl_image_format bytes = {CL_RGBA, CL_UNORM_INT8}, floats = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
    cl_mem in = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &bytes, &shape, pixels, NULL);
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &floats, &shape, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);

    cl_kernel kernel = kernel_named("shift");
    SET(kernel, 0, in);
    SET(kernel, 1, sampler);
    SET(kernel, 2, out);
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){4, 4}, NULL, 0, NULL, NULL));
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
}

/* The headers are gone as soon as the program is built. The second does not build alone. */
static void headers(void) {
    mkdir("work", 0700);
    CHECK(chdir("work") == 0);
    mkdir("../far", 0700);
    write_file("near.h", "#define NEAR 3\n");
    write_file("../far/far.cl", "#define FAR 4\n#ifndef NEAR\nkernel void alone() { nonsense; }\n#endif\n");
    cl_program program = build(
        "#include \"near.h\"\n#include <far.cl>\nkernel void k(global int *v) { *v = NEAR + FAR; }",
        "-I ../far");
    remove("near.h");
    remove("../far/far.cl");
    run_k(program);
}

static void linked(void) {
    const char *name = "helper.h";
    cl_program header = from_source("int helper(void);");
    cl_program parts[] = {
        from_source("#ifndef A\nint helper(void) { return B; }\n#endif"),
        from_source("#include \"helper.h\"\nkernel void k(global int *v) { *v = A + helper(); }"),
    };
    OK(clCompileProgram(parts[0], 0, NULL, "-DB=4", 0, NULL, NULL, NULL, NULL));
    OK(clCompileProgram(parts[1], 0, NULL, "-DA=3", 1, &header, &name, NULL, NULL));
    parts[0] = clLinkProgram(context, 0, NULL, "-create-library", 1, parts, NULL, NULL, NULL);
    run_k(clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL));
}

static unsigned char file_bytes[1 << 20];

static size_t read_file(const char *path) {
    return fread(file_bytes, 1, sizeof file_bytes, fopen(path, "rb"));
}

static void save_binary(void) {
    cl_program program = build("kernel void k(global int *v) { *v = 7; }", "");
    unsigned char *place = file_bytes;
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    CHECK(size <= sizeof file_bytes);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, NULL));
    FILE *file = fopen("program.bin", "wb");
    fwrite(file_bytes, 1, size, file);
    fclose(file);
}

static void load_binary(void) {
    size_t size = read_file("program.bin");
    const unsigned char *binary = file_bytes;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    run_k(program);
}

/* The module's only kernel must take buffers and nothing else. */
static void spirv(void) {
    size_t size = read_file("module.spv");
    cl_program program = clCreateProgramWithIL(context, file_bytes, size, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel;
    cl_uint count;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    OK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++) {
        cl_mem buffer = series(0);
        SET(kernel, i, buffer);
    }
    launch(kernel, 4);
}

static void run_k_when_built(cl_program program, void *is_done) {
    run_k(program);
    *(volatile int *)is_done = 1;
}

static void build_callback(void) {
    volatile int is_done = 0;
    cl_program program = from_source("kernel void k(global int *v) { *v = 3 + 4; }");
    OK(clBuildProgram(program, 0, NULL, "", run_k_when_built, (void *)&is_done));
    while (!is_done) usleep(1000);
}

static void cloned(void) {
    cl_kernel kernel = kernel_named("add");
    cl_mem buffer = prepare(kernel, 41);
    cl_kernel clone = clCloneKernel(kernel, NULL);
    prepare(kernel, 1);
    launch(clone, 4);
    CHECK(first_of(buffer) == 41);
}

static void out_of_order(void) {
    cl_command_queue other =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_kernel kernel = kernel_named("add");
    cl_mem buffer = prepare(kernel, 2);
    cl_event filled, done;
    OK(clEnqueueFillBuffer(queue, buffer, &(int){9}, sizeof(int), 0, 64, 0, NULL, &filled));
    OK(clFlush(queue));
    OK(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &(size_t){8}, NULL, 1, &filled, &done));
    OK(clWaitForEvents(1, &done));
    CHECK(first_of(buffer) == 11);
}

static void *add_to_shared(void *kernel) {
    for (int i = 0; i < 10; i++) launch(kernel, LENGTH);
    return NULL;
}

static void threads(void) {
    cl_mem buffer = series(0);
    pthread_t ids[3];
    for (int i = 0; i < 3; i++) {
        cl_kernel kernel = kernel_named("add");
        SET(kernel, 0, buffer);
        SET(kernel, 1, i);
        pthread_create(&ids[i], NULL, add_to_shared, kernel);
    }
    for (int i = 0; i < 3; i++) pthread_join(ids[i], NULL);
    CHECK(first_of(buffer) == 30);
}

/* The first launch is free, and the other two wait for the event behind a marker. */
static void user_event(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_kernel kernel = kernel_named("add");
    cl_mem buffer = prepare(kernel, 1);
    launch(kernel, 4);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    launch(kernel, 4);
    launch(kernel, 4);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(first_of(buffer) == 3);
}

static void uncapturable(void) {
    cl_kernel kernel = kernel_named("add");
    prepare(kernel, 1);
    OK(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0)));
    for (int i = 0; i < 3; i++) launch(kernel, 4);
    cl_mem large = clCreateBuffer(context, 0, 17 << 20, NULL, NULL);
    SET(kernel, 0, large);
    launch(kernel, 4);
}

static void variable(void) {
    run_k(build("global int state = 6;\nkernel void k(global int *v) { *v = ++state; }", "-cl-std=CL2.0"));
}

static void launch_from_callback(cl_event event, cl_int status, void *kernel) {
    launch(kernel, 4);
    is_callback_done = 1;
}

static void event_callback(void) {
    cl_kernel kernel = kernel_named("add");
    cl_mem buffer = prepare(kernel, 1);
    cl_event done;
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &done));
    OK(clSetEventCallback(done, CL_COMPLETE, launch_from_callback, kernel));
    OK(clFlush(queue));
    while (!is_callback_done) usleep(1000);
    CHECK(first_of(buffer) == 1);
}

static void many(void) {
    cl_kernel kernel = kernel_named("add");
    cl_mem buffer = prepare(kernel, 1);
    for (int i = 0; i < 10000; i++) launch(kernel, i == 500 ? 8 : 4);
    CHECK(first_of(buffer) == 10000);
}

/* Launch 30 goes wrong, which no sample has. */
static void trap(int last_value) {
    cl_kernel kernel = kernel_named("trap");
    prepare(kernel, 0);
    for (int i = 1; i <= 40; i++) {
        int n = i == 30 ? last_value : -i;
        SET(kernel, 1, n);
        launch(kernel, 1);
    }
}

static void crash(void) { trap(1); }

static void hang(void) { trap(2); }

static void refused(void) {
    clBuildProgram(from_source("kernel void k() { nonsense; }"), 0, NULL, "", NULL, NULL);
}

/* The driver has to refuse launch 5, whose groups do not divide its range. */
static void uneven(void) {
    cl_kernel kernel = kernel_named("add");
    prepare(kernel, 1);
    for (size_t global = 1; global <= 4; global++) launch(kernel, global);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){5}, &(size_t){2}, 0, NULL, NULL);
}

static void build_crash(void) { build("kernel void k() { /* abort_build */ }", ""); }

#define SCENE(function) {#function, function}
static const struct { const char *name; void (*play)(void); } SCENES[] = {
    SCENE(arguments), SCENE(aliases), SCENE(images), SCENE(headers), SCENE(linked),
    SCENE(save_binary), SCENE(load_binary), SCENE(spirv), SCENE(build_callback), SCENE(cloned),
    SCENE(out_of_order), SCENE(threads), SCENE(user_event), SCENE(uncapturable), SCENE(many),
    SCENE(crash), SCENE(hang), SCENE(refused), SCENE(build_crash), SCENE(variable),
    SCENE(event_callback), SCENE(uneven),
};

int main(int argc, char **argv) {
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);

    for (int i = 1; i < argc; i++) {
        unsigned scene = 0;
        while (strcmp(SCENES[scene].name, argv[i]) != 0) CHECK(++scene < sizeof SCENES / sizeof *SCENES);
        SCENES[scene].play();
    }
    OK(clFinish(queue));
    return 0;
}
