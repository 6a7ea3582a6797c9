/*+++
title = "%e and %g print each lane of a float vector"
about = "Each lane chooses its own style under g."
spec = "OpenCL C: printf Format String"
tags = ["vector", "float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [1.5, -256, 0, 1048576] },
]
stdout = "1.50e+00,-2.56e+02,0.00e+00,1.05e+06\n1.5,-256,0,1.04858e+06\n"
+++*/
kernel void k(float4 v) {
    printf("%.2v4hle\n", v);
    printf("%v4hlg\n", v);
}
