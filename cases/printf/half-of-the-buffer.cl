/*+++
title = "Output of 400 KB from one kernel arrives whole"
about = """
The device offers a buffer of 1 MB, and the 4000 lines fit in less than half of it, as text or \
as arguments."""
spec = "OpenCL C: printf Output Synchronization; OpenCL API: Querying Devices"
tags = ["limit"]
requires.opencl = "1.2"
requires.limits = { printf_buffer_size = 1048576 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [4000] },
]
stdout = { text = "{i} ----------------------------------------------------------------------------------------------\n", repeat = 4000, from = 1000 }
+++*/
#define RULE "-----------------------------------------------"
kernel void k(int n) {
    for (int i = 0; i < n; i++) printf("%d " RULE RULE "\n", 1000 + i);
}
