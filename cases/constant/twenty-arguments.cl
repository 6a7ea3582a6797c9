/*+++
title = "A device that offers twenty constant arguments takes that many"
about = """
Graphics hardware has about sixteen slots for constant buffers, and a driver that reports more \
has to place the rest elsewhere. Buffer n holds n and is weighted by n."""
spec = "OpenCL API: Querying Devices; OpenCL C: __constant"
tags = ["argument", "limit"]
requires.limits = { max_constant_args = 20 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [2870] },
  { buffer = "int", data = [1] },
  { buffer = "int", data = [2] },
  { buffer = "int", data = [3] },
  { buffer = "int", data = [4] },
  { buffer = "int", data = [5] },
  { buffer = "int", data = [6] },
  { buffer = "int", data = [7] },
  { buffer = "int", data = [8] },
  { buffer = "int", data = [9] },
  { buffer = "int", data = [10] },
  { buffer = "int", data = [11] },
  { buffer = "int", data = [12] },
  { buffer = "int", data = [13] },
  { buffer = "int", data = [14] },
  { buffer = "int", data = [15] },
  { buffer = "int", data = [16] },
  { buffer = "int", data = [17] },
  { buffer = "int", data = [18] },
  { buffer = "int", data = [19] },
  { buffer = "int", data = [20] },
]
+++*/
kernel void k(global int *out, constant int *a1, constant int *a2, constant int *a3,
              constant int *a4, constant int *a5, constant int *a6, constant int *a7,
              constant int *a8, constant int *a9, constant int *a10, constant int *a11,
              constant int *a12, constant int *a13, constant int *a14, constant int *a15,
              constant int *a16, constant int *a17, constant int *a18, constant int *a19,
              constant int *a20) {
    out[0] = 1 * a1[0] + 2 * a2[0] + 3 * a3[0] + 4 * a4[0] + 5 * a5[0] + 6 * a6[0] + 7 * a7[0] +
             8 * a8[0] + 9 * a9[0] + 10 * a10[0] + 11 * a11[0] + 12 * a12[0] + 13 * a13[0] +
             14 * a14[0] + 15 * a15[0] + 16 * a16[0] + 17 * a17[0] + 18 * a18[0] + 19 * a19[0] +
             20 * a20[0];
}
