/*+++
title = "Twenty barriers, each under its own condition, build promptly"
about = """
A compiler that copies the rest of the kernel for each conditional barrier makes a million \
copies. The conditions are the same in all work-items; the even ones hold, and each adds its \
number. No clause bounds the time of a build."""
spec = "OpenCL C: Synchronization Functions; OpenCL API: Building Program Executables"
tags = ["build-time", "barrier", "branch", "weakness"]
timeout = 8

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [90, 91, 92, 93] },
  { value = "int", data = [0x55555] },
]

[[workaround]]
name = "PoCL's continuation-based work-groups"
env = { POCL_WORK_GROUP_METHOD = "cbs" }
+++*/
#define STAGE(n) if (mask >> (n) & 1) { out[me] += (n); barrier(CLK_GLOBAL_MEM_FENCE); }
#define FOUR(n) STAGE(n) STAGE(n + 1) STAGE(n + 2) STAGE(n + 3)

kernel void k(global int *out, int mask) {
    int me = get_local_id(0);
    FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16)
    out[me] += me;
}
