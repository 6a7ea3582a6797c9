/*+++
title = "A context that is made for a sub-device lists that sub-device"
about = """
A library that is handed only the context takes its device from this list. The parent in its \
place would use every compute unit."""
spec = "OpenCL API: Contexts; OpenCL API: Partitioning a Device"
tags = ["sub-device", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_device_partition_property ways[16] = {0};
    CHECK(clGetDeviceInfo(device, CL_DEVICE_PARTITION_PROPERTIES, sizeof ways, ways, NULL));
    int by_counts = 0;
    for (int i = 0; i < 16; i++) by_counts |= ways[i] == CL_DEVICE_PARTITION_BY_COUNTS;
    need(by_counts && DEVICE_INFO(cl_uint, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1, "sub-devices");
    cl_device_partition_property one_unit[4] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id part, listed = NULL;
    cl_int error = clCreateSubDevices(device, one_unit, 1, &part, NULL);
    need(error != CL_DEVICE_PARTITION_FAILED, "a device that can be partitioned");
    check(error, "clCreateSubDevices");
    cl_context narrow = CREATE(clCreateContext, NULL, 1, &part, NULL, NULL);
    CHECK(clGetContextInfo(narrow, CL_CONTEXT_DEVICES, sizeof listed, &listed, NULL));
    expect(listed != device, "the context lists the parent in place of the sub-device");
    expect(listed == part, "the context does not list the sub-device");
    pass();
}
