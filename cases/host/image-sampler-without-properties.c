/*+++
title = "A sampler that is created with a null list of properties has the defaults"
about = """
The defaults are normalised coordinates, clamping and the nearest pixel."""
spec = "OpenCL API: Creating Sampler Objects"
tags = ["image", "sampler"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    need(device_version >= 20, "OpenCL 2.0");
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, context, NULL);
    cl_sampler_info names[3] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                CL_SAMPLER_FILTER_MODE};
    cl_uint wanted[3] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    for (int i = 0; i < 3; i++) {
        cl_uint value = 0;
        CHECK(clGetSamplerInfo(sampler, names[i], sizeof value, &value, NULL));
        expect(value == wanted[i], "property %#x is %#x, not %#x", names[i], value, wanted[i]);
    }
    pass();
}
