/*+++
title = "A huge lane does not spoil the sines of the other lanes"
about = """
A vector library that picks one argument reduction for all lanes must still get the small ones \
right."""
spec = "OpenCL C: Relative Error as ULPs; OpenCL C: Math Functions"
tags = ["accuracy", "vector"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float4", data = [0.0009765625, 1073741824, 0.5, -0.00390625], expect = [0.000976562345, -0.617326415, 0.479425539, -0.00390624007], ulp = 5 },
]
+++*/
kernel void k(global float4 *v) {
    *v = sin(*v);
}
