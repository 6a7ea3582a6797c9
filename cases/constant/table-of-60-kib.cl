/*+++
title = "A program-scope table of 60 KiB is readable to its last element"
about = """
The table is generated, and element n holds n. It stays under the 64 KiB of a constant buffer, \
which leaves a compiler room for constants of its own."""
spec = "OpenCL C: __constant; OpenCL API: Querying Devices"
tags = ["table", "limit", "large-source"]
requires.limits = { max_constant_buffer_size = 65536 }
build.prepend = ["constant int table[] = {\n", { text = "{i},\n", repeat = 15360 }, "};\n"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", data = [0, 8192, 15359], expect = [0, -8192, -15359] },
]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] = -table[v[get_global_id(0)]];
}
