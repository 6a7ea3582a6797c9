/*+++
title = "NAN initialises a constant"
about = """
The specification defines NAN as a constant expression of type float, so it may stand in a table \
as a marker for missing values. No reference driver passes: their headers define it through \
as_float, which their compilers do not fold."""
spec = "OpenCL C: Math Functions; OpenCL C: Initialization"
tags = ["table", "literal"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", len = 2, expect = [nan, 2] },
]
+++*/
constant float readings[2] = {NAN, 2.0f};

kernel void k(global float *out) {
    out[get_global_id(0)] = readings[get_global_id(0)];
}
