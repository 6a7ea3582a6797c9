/*+++
title = "A fill rounds its colour to the nearest value of a normalised channel"
about = """
Each channel lies a tenth of a step below a whole value. A conversion may be off by 0.6 of a \
step, so truncation is wrong."""
spec = "OpenCL API: Filling Image Objects; OpenCL C: Converting Floating-Point Values to Normalized Integer Channel Data Types"
tags = ["image", "fill"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    char profile[64] = "";
    CHECK(clGetDeviceInfo(device, CL_DEVICE_PROFILE, sizeof profile, profile, NULL));
    need(strcmp(profile, "FULL_PROFILE") == 0, "the full profile");
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4,
                           .image_height = 4};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_READ_WRITE, &format, &shape, NULL);
    size_t origin[3] = {0, 0, 0}, region[3] = {1, 1, 1};
    _Alignas(16) cl_float colour[4] = {0.9f / 255, 63.9f / 255, 127.9f / 255, 254.9f / 255};
    CHECK(clEnqueueFillImage(queue, image, colour, origin, region, 0, NULL, NULL));
    cl_uchar pixel[4] = {0}, wanted[4] = {1, 64, 128, 255};
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixel, 0, NULL, NULL));
    for (int i = 0; i < 4; i++)
        expect(pixel[i] == wanted[i], "channel %d holds %d, not %d", i, pixel[i], wanted[i]);
    pass();
}
