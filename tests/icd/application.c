/*
 * An OpenCL application for the tests. Each argument is one step, and they are done in order.
 *
 * list          prints how many platforms and devices it sees, and the first device's name
 * context       creates a context on that device
 * typed-context creates one from a device type, and prints how many devices it has
 * build[=WORD]  builds a kernel named `add`, with WORD in its source
 * bad-build     builds a source with a mistake
 * launch[=N]    launches the kernel N times, and prints the result
 * threads       launches it 100 times on each of 4 threads
 * dlopen        asks for the platforms through a loader that it opens itself
 * fork          does the other steps in a child process
 * abort, sleep, exit=N
 */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_program program;

static void list(void) {
    cl_uint platforms = 0, devices = 0;
    char name[256] = "";
    clGetPlatformIDs(1, &platform, &platforms);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, &devices);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("%u platform, %u device: %s\n", platforms, devices, name);
}

static void create_context_from_type(void) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    context = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_uint devices = 1;
    clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    printf("%u device in the context\n", devices);
}

static void build(const char *statement, const char *word) {
    const char *parts[] = {"kernel void add(global int *v) { ", statement, " } // ", word};
    char source[256] = "";
    for (int i = 0; i < 4; i++) strcat(source, parts[i]);
    const char *text = source;
    size_t length = strlen(text);
    program = clCreateProgramWithSource(context, 1, &text, &length, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
}

static void *launch(void *times) {
    int value = 0;
    size_t one = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    for (size_t i = 0; i < (size_t)times; i++) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    clFinish(queue);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    printf("result %d\n", value);
    return NULL;
}

static void launch_on_threads(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, launch, (void *)100);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

static void list_through_dlopen(void) {
    cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *) = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    get_platforms(1, &platform, NULL);
}

static void continue_in_child(void) {
    int status;
    if (fork() == 0) return;
    wait(&status);
    exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

int main(int count, char **steps) {
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < count; i++) {
        const char *step = strtok(steps[i], "=");
        const char *value = strtok(NULL, "");
        if (!strcmp(step, "list")) list();
        else if (!strcmp(step, "context")) context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        else if (!strcmp(step, "typed-context")) create_context_from_type();
        else if (!strcmp(step, "build")) build("*v += 1;", value ? value : "");
        else if (!strcmp(step, "bad-build")) build("*v += missing;", "");
        else if (!strcmp(step, "launch")) launch((void *)(size_t)(value ? atoi(value) : 1));
        else if (!strcmp(step, "threads")) launch_on_threads();
        else if (!strcmp(step, "dlopen")) list_through_dlopen();
        else if (!strcmp(step, "fork")) continue_in_child();
        else if (!strcmp(step, "abort")) abort();
        else if (!strcmp(step, "sleep")) sleep(1000);
        else if (!strcmp(step, "exit")) return atoi(value);
        else return 99;
    }
    return 0;
}
