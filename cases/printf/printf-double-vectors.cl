/*+++
title = "printf prints float and double vectors in one call"
about = "The length modifier hl selects float lanes and l selects double lanes."
spec = "OpenCL C: printf Format String"
tags = ["vector"]
refs = ["https://github.com/pocl/pocl/issues/692"]
requires.opencl = "1.2"
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
stdout = "1.25,-2.50 3.75,4.00 5.0,6.0,7.0 1.0,2.0,3.0,4.0\n"
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(void) {
    printf("%.2v2lf %.2v2hlf %.1v3lf %.1v4lf\n", (double2)(1.25, -2.5), (float2)(3.75f, 4), (double3)(5, 6, 7), (double4)(1, 2, 3, 4));
}
