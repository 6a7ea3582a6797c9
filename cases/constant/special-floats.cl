/*+++
title = "Infinity, negative zero and the float limits keep their bits in a constant table"
about = """
These macros are constant expressions, and a table that passes through assembly text must not \
lose a sign or a digit. The expected values are the IEEE 754 encodings."""
spec = "OpenCL C: Initialization; OpenCL C: Built-in Scalar Data Types"
tags = ["table", "literal"]

[[launch]]
kernel = "k"
global = [6]
args = [
  { buffer = "uint", len = 6, expect = [2139095040, 4286578688, 2147483648, 2139095039, 8388608, 872415232] },
]
+++*/
constant float specials[6] = {INFINITY, -HUGE_VALF, -0.0f, MAXFLOAT, FLT_MIN, FLT_EPSILON};

kernel void k(global uint *out) {
    out[get_global_id(0)] = as_uint(specials[get_global_id(0)]);
}
