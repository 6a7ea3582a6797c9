/*+++
title = "Two buffers are read at their middle and last elements, launch after launch"
about = """
The read of 2010 in the loop that an application has. The buffers last for all five rounds, and \
are cleared at the place that is read."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["forum-2010", "offset", "host-steps"]
repeat = 5

[buffers]
first = { type = "int", len = 2048 }
second = { type = "int", len = 2048 }

[[write]]
buffer = "second"
offset = 1023
data = [0, 0]

[[launch]]
kernel = "k"
global = [2048]
args = [
  { use = "first" },
  { use = "second" },
]

[[read]]
buffer = "first"
offset = 2047
expect = [2047]

[[read]]
buffer = "second"
offset = 1023
expect = [2023, 2024]

[[read]]
buffer = "second"
offset = 2047
expect = [3047]
map = true
+++*/
kernel void k(global int *first, global int *second) {
    size_t i = get_global_id(0);
    first[i] = i;
    second[i] = 1000 + i;
}
