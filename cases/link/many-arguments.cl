/*+++
title = "A kernel with 100 arguments receives each in its place"
about = """
Every device of the full profile takes 128 arguments in 1024 bytes. Argument n holds n and is \
weighted by n, so any two out of place lower the sum of the squares from 1 to 99."""
spec = "OpenCL API: Querying Devices; OpenCL API: Setting Kernel Arguments"
tags = ["forum-2010", "arguments"]
requires.limits = { max_parameter_size = 1024 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [328350] },
  { value = "int", data = [1] },
  { value = "short", data = [2] },
  { value = "char", data = [3] },
  { value = "int", data = [4] },
  { value = "short", data = [5] },
  { value = "char", data = [6] },
  { value = "int", data = [7] },
  { value = "short", data = [8] },
  { value = "char", data = [9] },
  { value = "int", data = [10] },
  { value = "short", data = [11] },
  { value = "char", data = [12] },
  { value = "int", data = [13] },
  { value = "short", data = [14] },
  { value = "char", data = [15] },
  { value = "int", data = [16] },
  { value = "short", data = [17] },
  { value = "char", data = [18] },
  { value = "int", data = [19] },
  { value = "short", data = [20] },
  { value = "char", data = [21] },
  { value = "int", data = [22] },
  { value = "short", data = [23] },
  { value = "char", data = [24] },
  { value = "int", data = [25] },
  { value = "short", data = [26] },
  { value = "char", data = [27] },
  { value = "int", data = [28] },
  { value = "short", data = [29] },
  { value = "char", data = [30] },
  { value = "int", data = [31] },
  { value = "short", data = [32] },
  { value = "char", data = [33] },
  { value = "int", data = [34] },
  { value = "short", data = [35] },
  { value = "char", data = [36] },
  { value = "int", data = [37] },
  { value = "short", data = [38] },
  { value = "char", data = [39] },
  { value = "int", data = [40] },
  { value = "short", data = [41] },
  { value = "char", data = [42] },
  { value = "int", data = [43] },
  { value = "short", data = [44] },
  { value = "char", data = [45] },
  { value = "int", data = [46] },
  { value = "short", data = [47] },
  { value = "char", data = [48] },
  { value = "int", data = [49] },
  { value = "short", data = [50] },
  { value = "char", data = [51] },
  { value = "int", data = [52] },
  { value = "short", data = [53] },
  { value = "char", data = [54] },
  { value = "int", data = [55] },
  { value = "short", data = [56] },
  { value = "char", data = [57] },
  { value = "int", data = [58] },
  { value = "short", data = [59] },
  { value = "char", data = [60] },
  { value = "int", data = [61] },
  { value = "short", data = [62] },
  { value = "char", data = [63] },
  { value = "int", data = [64] },
  { value = "short", data = [65] },
  { value = "char", data = [66] },
  { value = "int", data = [67] },
  { value = "short", data = [68] },
  { value = "char", data = [69] },
  { value = "int", data = [70] },
  { value = "short", data = [71] },
  { value = "char", data = [72] },
  { value = "int", data = [73] },
  { value = "short", data = [74] },
  { value = "char", data = [75] },
  { value = "int", data = [76] },
  { value = "short", data = [77] },
  { value = "char", data = [78] },
  { value = "int", data = [79] },
  { value = "short", data = [80] },
  { value = "char", data = [81] },
  { value = "int", data = [82] },
  { value = "short", data = [83] },
  { value = "char", data = [84] },
  { value = "int", data = [85] },
  { value = "short", data = [86] },
  { value = "char", data = [87] },
  { value = "int", data = [88] },
  { value = "short", data = [89] },
  { value = "char", data = [90] },
  { value = "int", data = [91] },
  { value = "short", data = [92] },
  { value = "char", data = [93] },
  { value = "int", data = [94] },
  { value = "short", data = [95] },
  { value = "char", data = [96] },
  { value = "int", data = [97] },
  { value = "short", data = [98] },
  { value = "char", data = [99] },
]
+++*/
kernel void k(global int *out, int a1, short a2, char a3, int a4, short a5, char a6, int a7,
              short a8, char a9, int a10, short a11, char a12, int a13, short a14, char a15,
              int a16, short a17, char a18, int a19, short a20, char a21, int a22, short a23,
              char a24, int a25, short a26, char a27, int a28, short a29, char a30, int a31,
              short a32, char a33, int a34, short a35, char a36, int a37, short a38, char a39,
              int a40, short a41, char a42, int a43, short a44, char a45, int a46, short a47,
              char a48, int a49, short a50, char a51, int a52, short a53, char a54, int a55,
              short a56, char a57, int a58, short a59, char a60, int a61, short a62, char a63,
              int a64, short a65, char a66, int a67, short a68, char a69, int a70, short a71,
              char a72, int a73, short a74, char a75, int a76, short a77, char a78, int a79,
              short a80, char a81, int a82, short a83, char a84, int a85, short a86, char a87,
              int a88, short a89, char a90, int a91, short a92, char a93, int a94, short a95,
              char a96, int a97, short a98, char a99) {
    out[0] = 1 * a1 + 2 * a2 + 3 * a3 + 4 * a4 + 5 * a5 + 6 * a6 + 7 * a7 + 8 * a8 + 9 * a9 +
             10 * a10 + 11 * a11 + 12 * a12 + 13 * a13 + 14 * a14 + 15 * a15 + 16 * a16 + 17 * a17 +
             18 * a18 + 19 * a19 + 20 * a20 + 21 * a21 + 22 * a22 + 23 * a23 + 24 * a24 + 25 * a25 +
             26 * a26 + 27 * a27 + 28 * a28 + 29 * a29 + 30 * a30 + 31 * a31 + 32 * a32 + 33 * a33 +
             34 * a34 + 35 * a35 + 36 * a36 + 37 * a37 + 38 * a38 + 39 * a39 + 40 * a40 + 41 * a41 +
             42 * a42 + 43 * a43 + 44 * a44 + 45 * a45 + 46 * a46 + 47 * a47 + 48 * a48 + 49 * a49 +
             50 * a50 + 51 * a51 + 52 * a52 + 53 * a53 + 54 * a54 + 55 * a55 + 56 * a56 + 57 * a57 +
             58 * a58 + 59 * a59 + 60 * a60 + 61 * a61 + 62 * a62 + 63 * a63 + 64 * a64 + 65 * a65 +
             66 * a66 + 67 * a67 + 68 * a68 + 69 * a69 + 70 * a70 + 71 * a71 + 72 * a72 + 73 * a73 +
             74 * a74 + 75 * a75 + 76 * a76 + 77 * a77 + 78 * a78 + 79 * a79 + 80 * a80 + 81 * a81 +
             82 * a82 + 83 * a83 + 84 * a84 + 85 * a85 + 86 * a86 + 87 * a87 + 88 * a88 + 89 * a89 +
             90 * a90 + 91 * a91 + 92 * a92 + 93 * a93 + 94 * a94 + 95 * a95 + 96 * a96 + 97 * a97 +
             98 * a98 + 99 * a99;
}
