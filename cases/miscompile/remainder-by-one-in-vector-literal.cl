/*+++
title = "A remainder by a vector with a lane of 1 is right inside a longer vector"
about = "All operands are constants, and 1 % 1 is 0 in the sixth lane."
spec = "OpenCL C: Arithmetic Operators; Vector Literals"
tags = ["vector", "integer", "generated"]

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [{ buffer = "uint8", len = 1, expect = [3790316225, 17, 3, 1, 2047, 0, 8, 2] }]
+++*/
kernel void k(global uint8 *out) {
    out[get_global_id(0)] = (uint8)(0xe1eba2c1u, (uint4)(17u, 3u, 1u, 2047u), convert_uint3((int3)(1, -1, 2)) % (uint3)(1u, 13u, 29u));
}
