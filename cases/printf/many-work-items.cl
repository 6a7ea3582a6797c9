/*+++
title = "Each of 512 work-items in eight groups prints its line"
about = """
Output from several work-items may be mixed in any way, but no byte may be lost or doubled."""
spec = "OpenCL C: printf Output Synchronization"
tags = ["work-items"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [512]
local = [64]
stdout = { text = "item {i}\n", repeat = 512 }
stdout_match = "interleaved"
+++*/
kernel void k(void) {
    printf("item %d\n", (int)get_global_id(0));
}
