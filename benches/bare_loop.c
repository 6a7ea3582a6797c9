/* Runs the reproducers of cases.inc one after another, in one process and one context. See agent.py. */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <setjmp.h>

static jmp_buf next_case;

void end_case(int status) { longjmp(next_case, 1); }

cl_int keep_context(cl_context context) { return CL_SUCCESS; }

cl_context one_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                       void *notify, void *data, cl_int *status) {
    static cl_context context;
    *status = CL_SUCCESS;
    return context ? context : (context = clCreateContext(properties, count, devices, NULL, NULL, status));
}

int main(int argc, char **argv) {
#define CASE(number) \
    int case_##number(int, char **); \
    if (!setjmp(next_case)) case_##number(argc, argv);
#include "cases.inc"
}
