/*+++
title = "A reloaded binary gives each kernel its local arrays and local arguments"
about = """
The sizes of local arrays are not in the argument list, so the binary has to carry them. Three \
local areas hold 1, 10 and 100 times the id, and each work-item adds up its neighbour's."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: __local"
tags = ["binary", "local-memory"]
build.via = "binary"

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", len = 8, expect = [111, 222, 333, 0, 111, 222, 333, 0] },
  { local = 16 },
]
+++*/
kernel void k(global int *out, local int *given) {
    local char ones[5];
    local int4 tens[4];
    int me = get_local_id(0), next = (me + 1) % 4;
    ones[me] = me;
    tens[me] = (int4)(10 * me);
    given[me] = 100 * me;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = ones[next] + tens[next].w + given[next];
}
