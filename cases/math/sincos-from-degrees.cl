/*+++
title = "sincos and fma of the built-in library link and run"
about = """
On rusticl these come from libclc, a package with its own version. With libclc 21 and 22, programs were \
reported to crash or not to build while the driver's version stayed the same."""
spec = "OpenCL C: Math Functions"
tags = ["accuracy", "fma"]
refs = ["https://github.com/llvm/llvm-project/issues/202861", "https://github.com/darktable-org/darktable/issues/21662"]

[[launch]]
kernel = "k"
global = [6]
args = [
  { buffer = "float", data = [0, 30, 90, 135, 200, 359] },
  { buffer = "float2", len = 6, expect = [2.0, 0.0, 1.732051, 1.0, 0.0, 2.0, -1.414214, 1.414214, -1.879385, -0.68404, 1.999695, -0.034905], tolerance = 0.00002 },
]
+++*/
kernel void k(global const float *angle, global float2 *out) {
    size_t i = get_global_id(0);
    float c, s = sincos(radians(angle[i]), &c);
    out[i] = (float2)(fma(c, 2.0f, 0.0f), fma(s, 2.0f, 0.0f));
}
