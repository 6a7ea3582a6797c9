/*+++
title = "A map of a 1-D image on a buffer returns a row pitch"
about = """
The call must store a pitch for every kind of image. Its value is not judged."""
spec = "OpenCL API: Mapping Image Objects"
tags = ["image", "map", "pitch"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS,
                           .buffer = buffer_of(7)};
    cl_mem image = CREATE(clCreateImage, context, 0, &format, &shape, NULL);
    size_t origin[3] = {0, 0, 0}, region[3] = {ITEMS, 1, 1}, row_pitch = SIZE_MAX;
    cl_uint *pixels = CREATE(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region,
                             &row_pitch, NULL, 0, NULL, NULL);
    expect(row_pitch != SIZE_MAX, "the map stored no row pitch");
    expect_values(pixels, 7, "the mapped image");
    pass();
}
