/*+++
title = "A barrier in the right operand of && runs only when the left one holds"
about = """
The left operand is the same in the whole group, so either all work-items swap or none does."""
spec = "OpenCL C: Synchronization Functions; OpenCL C: Logical Operators"
tags = ["barrier", "helper", "branch"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3], expect = [1, 1, 1, 0] },
  { value = "int", data = [1] },
]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3], expect = [0, 0, 0, 0] },
  { value = "int", data = [0] },
]
+++*/
int opposite(local int *box, int mine) {
    box[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    return box[3 - get_local_id(0)];
}

kernel void k(global int *v, int wanted) {
    local int box[4];
    int me = get_local_id(0);
    v[me] = wanted && opposite(box, v[me]);
}
