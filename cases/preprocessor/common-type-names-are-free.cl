/*+++
title = "A program may name its own types dev_image_t and dev_sampler_t"
about = "The specification does not reserve these names, so a driver's own header must not declare them."
spec = "OpenCL C: Keywords; OpenCL C: Reserved Data Types; C99 §7.1.3 Reserved identifiers"
tags = ["names"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [24] },
]
+++*/
typedef struct { int width, height; } dev_image_t;
typedef float dev_sampler_t;

kernel void k(global int *out) {
    dev_image_t image = {3, 4};
    dev_sampler_t scale = 2;
    *out = image.width * image.height * scale;
}
