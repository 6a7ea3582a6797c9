/*+++
title = "A map of a layer of a 1-D image array brings that layer's host memory up to date"
about = """
The image uses host memory in which the layers lie two row pitches apart. The second layer is \
written and then mapped."""
spec = "OpenCL API: Mapping Image Objects; OpenCL API: Image Descriptor"
tags = ["image", "map", "pitch"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static _Alignas(4096) cl_uint storage[2][8];

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 4,
                           .image_array_size = 2, .image_row_pitch = 16, .image_slice_pitch = 32};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &shape, storage);
    size_t origin[3] = {0, 1, 0}, region[3] = {4, 1, 1}, row_pitch, slice_pitch;
    cl_uint layer[4] = {5, 6, 7, 8};
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, layer, 0, NULL, NULL));
    CREATE(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region, &row_pitch,
           &slice_pitch, 0, NULL, NULL);
    for (int x = 0; x < 4; x++)
        expect(storage[1][x] == layer[x], "the host holds %u, not %u", storage[1][x], layer[x]);
    pass();
}
