/*+++
title = "A map of a 2-D image returns a slice pitch of zero"
about = """
The pointer for the slice pitch may be null for such an image. If it is not, it must receive \
zero."""
spec = "OpenCL API: Mapping Image Objects"
tags = ["image", "map", "pitch"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_uint source[ITEMS] = {0};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8,
                           .image_height = 8};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, source);
    size_t origin[3] = {0, 0, 0}, region[3] = {8, 8, 1}, row_pitch, slice_pitch = SIZE_MAX;
    CREATE(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region, &row_pitch,
           &slice_pitch, 0, NULL, NULL);
    expect(slice_pitch != SIZE_MAX, "the map stored no slice pitch");
    expect(slice_pitch == 0, "the slice pitch is %zu, not 0", slice_pitch);
    pass();
}
