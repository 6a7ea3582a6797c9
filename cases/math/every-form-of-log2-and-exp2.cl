/*+++
title = "Every form of log2 and exp2 builds, with and without relaxed maths"
about = """
NVIDIA 470 was reported to leave its own fast log2 and exp2 helpers unresolved. The native_ forms \
have no stated accuracy, so they are stored and not compared."""
spec = "OpenCL C: Math Functions; Relative Error as ULPs"
tags = ["options", "missing-symbol"]
refs = ["https://github.com/darktable-org/darktable/issues/9528", "https://github.com/darktable-org/darktable/issues/9507"]
build.option_sets = ["", "-cl-fast-relaxed-math", "-cl-finite-math-only -cl-mad-enable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [4, 3] },
  { buffer = "float", len = 9, expect = [2, 8, 64, 2, 8, 64], tolerance = 0.1 },
]
+++*/
kernel void k(global const float *in, global float *out) {
    float x = in[0], y = in[1];
    out[0] = log2(x);
    out[1] = exp2(y);
    out[2] = powr(x, y);
    out[3] = half_log2(x);
    out[4] = half_exp2(y);
    out[5] = half_powr(x, y);
    out[6] = native_log2(x);
    out[7] = native_exp2(y);
    out[8] = native_powr(x, y);
}
