/*+++
title = "printf prints scalars, a vector and a string when unoptimised"
about = "-cl-opt-disable does not change what printf writes."
spec = "OpenCL C: printf Format String"
tags = ["vector"]
requires.opencl = "1.2"
build.options = "-cl-opt-disable"

[[launch]]
kernel = "k"
global = [1]
stdout = "7 2.5 7,2,3,4 ok 1.0,7.0\n"
args = [
  { value = "int", data = [7] },
]
+++*/
kernel void k(int n) {
    printf("%d %.1f %v4hld %s %.1v2hlf\n", n, 2.5f, (int4)(n, 2, 3, 4), "ok", (float2)(1, n));
}
