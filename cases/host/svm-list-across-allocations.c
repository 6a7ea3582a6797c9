/*+++
title = "A kernel follows the host's pointers through four allocations"
about = """
Only the head of the list is an argument. The other nodes are declared with clSetKernelExecInfo."""
spec = "OpenCL API: Shared Virtual Memory; OpenCL API: Setting Kernel Arguments"
tags = ["svm"]
requires.opencl = "2.0"
+++*/
#include "host.h"

struct node {
    struct node *next;
    cl_uint digit;
};

static const char *source =
    "struct node { global struct node *next; uint digit; };\n"
    "kernel void k(global uint *values, global struct node *node) {\n"
    "    uint number = 0;\n"
    "    for (int steps = 0; node && steps < 8; steps++, node = node->next)\n"
    "        number = number * 10 + node->digit;\n"
    "    values[get_global_id(0)] = number;\n"
    "}\n";

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    cl_kernel kernel = kernel_of(source, device_version >= 30 ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    void *nodes[4];
    struct node *head = NULL;
    for (int i = 0; i < 4; i++) {
        struct node *node = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof *node, 0);
        expect(node != NULL, "clSVMAlloc returned null");
        CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, node, sizeof *node, 0, NULL, NULL));
        node->next = head;
        node->digit = i + 1;
        CHECK(clEnqueueSVMUnmap(queue, node, 0, NULL, NULL));
        nodes[i] = head = node;
    }
    cl_mem buffer = buffer_of(0);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArgSVMPointer(kernel, 1, head));
    CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof nodes, nodes));
    launch(queue, kernel, NULL);
    expect_buffer(queue, buffer, 4321);
    pass();
}
