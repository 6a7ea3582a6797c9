/*
 * An OpenCL application for the tests, which checks one kernel against a file of right results.
 *
 *   one_kernel KERNEL.cl RESULTS [HABIT]
 *
 * It launches `k(global int *out, global int *in)` on 1,024 work-items in groups of 16. Each `in`
 * is its own index. If the file RESULTS is missing, it is written. HABIT is one of these:
 *
 * unset-output    creates `out` without contents
 * no-local-size   leaves the local size to the driver
 * many-launches   first launches the kernel 20 times with -1 in `in`
 * no-check        succeeds whatever the results are
 * bad-read        reads more than `out` holds
 * -OPTION         builds with that option
 */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 1024

static void check(cl_int status, const char *call) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "%s gave %d\n", call, status);
    exit(1);
}

static int count_wrong(const int *values, const char *path) {
    static int right[COUNT];
    FILE *file = fopen(path, "rb");
    if (!file) return fwrite(values, sizeof right, 1, fopen(path, "wb")) != 1;
    if (fread(right, sizeof right, 1, file) != 1) exit(2);

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += values[i] != right[i];
    return wrong;
}

int main(int argc, char **argv) {
    const char *habit = argc > 3 ? argv[3] : "";
    static char source[1 << 16];
    const char *text = source;
    size_t length = fread(source, 1, sizeof source - 1, fopen(argv[1], "rb"));

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &text, &length, NULL);
    check(clBuildProgram(program, 1, &device, habit[0] == '-' ? habit : "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "k", NULL);

    static int values[COUNT], indices[COUNT];
    for (int i = 0; i < COUNT; i++) indices[i] = i;
    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof indices, indices, NULL);
    cl_mem out;
    if (strcmp(habit, "unset-output") == 0) {
        /* A driver for the CPU then hands out memory that is not zero, as a GPU's often is. */
        mallopt(M_PERTURB, 0x5a);
        out = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
    } else {
        out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    }
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof in, &in);

    size_t global = COUNT, local = 16;
    size_t *local_size = strcmp(habit, "no-local-size") == 0 ? NULL : &local;
    if (strcmp(habit, "many-launches") == 0) {
        int minus_one = -1;
        clEnqueueFillBuffer(queue, in, &minus_one, sizeof minus_one, 0, sizeof indices, 0, NULL, NULL);
        for (int i = 0; i < 20; i++) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local_size, 0, NULL, NULL);
        clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof indices, indices, 0, NULL, NULL);
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local_size, 0, NULL, NULL), "the launch");
    size_t offset = strcmp(habit, "bad-read") == 0 ? sizeof values : 0;
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, offset, sizeof values, values, 0, NULL, NULL), "the read");

    int wrong = count_wrong(values, argv[2]);
    printf("%d values are wrong\n", wrong);
    return wrong > 0 && strcmp(habit, "no-check") != 0;
}
