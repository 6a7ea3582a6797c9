/*+++
title = "A height in the descriptor does not move the layers of a 1-D image array"
about = """
The height is only used for 2-D and 3-D images and 2-D arrays. Without pitches, the layers of \
a 1-D array follow each other in host memory."""
spec = "OpenCL API: Image Descriptor"
tags = ["image", "pitch"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    /* The spare rows keep a wrong driver inside this array. */
    cl_uint source[6][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 4,
                           .image_height = 3, .image_array_size = 2};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, source);
    size_t origin[3] = {0, 1, 0}, region[3] = {4, 1, 1};
    cl_uint layer[4] = {0};
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, layer, 0, NULL, NULL));
    for (cl_uint x = 0; x < 4; x++)
        expect(layer[x] == 5 + x, "the second layer holds %u, not %u", layer[x], 5 + x);
    pass();
}
