/*+++
title = "A copy between two separate regions of one 2-D image array is carried out"
about = """
The left half of the last two layers is copied to the right half of the first two. The regions \
share a layer but no pixel, so they do not overlap."""
spec = "OpenCL API: Reading, Writing and Copying Image Objects"
tags = ["image", "copy"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_uint pixels[3 * 32];
    for (cl_uint i = 0; i < 3 * 32; i++) pixels[i] = i;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 8,
                           .image_height = 4, .image_array_size = 3};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    size_t from[3] = {0, 0, 1}, to[3] = {4, 0, 0}, region[3] = {4, 4, 2};
    CHECK(clEnqueueCopyImage(queue, image, image, from, to, region, 0, NULL, NULL));
    size_t origin[3] = {0, 0, 0}, whole[3] = {8, 4, 3};
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, whole, 0, 0, pixels, 0, NULL, NULL));
    for (cl_uint i = 0; i < 3 * 32; i++) {
        cl_uint wanted = i < 2 * 32 && i % 8 >= 4 ? i + 32 - 4 : i;
        expect(pixels[i] == wanted, "pixel %u holds %u, not %u", i, pixels[i], wanted);
    }
    pass();
}
