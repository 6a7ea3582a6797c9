/*+++
title = "printf prints 8- and 16-lane vectors"
about = "The vector specifier takes 2, 3, 4, 8 or 16 lanes."
spec = "OpenCL C: printf Format String"
tags = ["vector"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1,2,3,4,5,6,7,8|1,-2,3,4|1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1|9\n"
args = [
  { value = "int", data = [1] },
]
+++*/
kernel void k(int n) {
    printf("%v8hld|%v4ld|%v16hhu|%d\n", (int8)(n) + (int8)(0, 1, 2, 3, 4, 5, 6, 7), (long4)(n, -2, 3, 4), (uchar16)(n), 9);
}
