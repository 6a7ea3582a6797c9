/*+++
title = "Each group may pass a barrier its own number of times, or leave before it"
about = """
A barrier binds only its own group. Group g rotates its values g times, and the first returns at \
once."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [16]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], expect = [0, 1, 2, 3, 5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14] },
]
+++*/
kernel void k(global int *v) {
    local int box[4];
    int me = get_local_id(0), turns = get_group_id(0);
    if (turns == 0) return;
    int mine = v[get_global_id(0)];
    while (turns--) {
        box[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        mine = box[(me + 1) % 4];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    v[get_global_id(0)] = mine;
}
