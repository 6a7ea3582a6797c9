/*+++
title = "A store to a member of a packed struct touches only its bytes"
about = """
Each record has five bytes, so the ints lie at odd addresses. All four bytes of a value are \
equal, so byte order does not matter."""
spec = "OpenCL C: Specifying Attributes of Types"
tags = ["attribute", "alignment"]
requires.opencl = "1.1"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "uchar", data = [9], len = 16, expect = [9, 1, 1, 1, 1, 9, 2, 2, 2, 2, 9, 3, 3, 3, 3, 9] },
]
+++*/
typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
} record;

kernel void k(global record *v) {
    v[get_global_id(0)].value = 0x01010101u * (uint)(get_global_id(0) + 1);
}
