/*
 * An application for benches/interposer. It runs a 512 by 512 blur back and forth, sets its
 * arguments anew for each launch, and prints how long the launches took and a checksum.
 *
 *   launches COUNT
 */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 512, PIXELS = SIDE * SIDE };

static const char *source =
    "kernel void blur(global const uint *in, global uint *out, int side) {\n"
    "    int x = get_global_id(0), row = get_global_id(1) * side;\n"
    "    uint left = in[row + max(x - 1, 0)], right = in[row + min(x + 1, side - 1)];\n"
    "    out[row + x] = (left + 2 * in[row + x] + right) / 4 + 1;\n"
    "}\n";

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void blur(cl_command_queue queue, cl_kernel kernel, cl_mem buffers[2], int count) {
    size_t size[] = {SIDE, SIDE};
    int side = SIDE;
    for (int i = 0; i < count; i++) {
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[i % 2]);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - i % 2]);
        clSetKernelArg(kernel, 2, sizeof side, &side);
        if (clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL) != CL_SUCCESS) exit(1);
    }
    clFinish(queue);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) return 2;
    static cl_uint pixels[PIXELS];
    for (cl_uint i = 0; i < PIXELS; i++) pixels[i] = i * 2654435761u >> 16;

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "blur", NULL);
    cl_mem buffers[2];
    for (int i = 0; i < 2; i++) buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL);

    /* Some drivers compile at the first launch. */
    blur(queue, kernel, buffers, 2);
    double started = now();
    blur(queue, kernel, buffers, atoi(arguments[1]));
    double seconds = now() - started;

    cl_uint checksum = 0;
    clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof pixels, pixels, 0, NULL, NULL);
    for (int i = 0; i < PIXELS; i++) checksum = checksum * 31 + pixels[i];
    printf("%f %08x\n", seconds, checksum);
    return 0;
}
