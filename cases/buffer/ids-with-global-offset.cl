/*+++
title = "A global offset moves the global ids and leaves the group ids"
about = """
The range is 8 work-items from 100, in groups of 4. Dimensions beyond the first have size 1 and \
id 0."""
spec = "OpenCL C: Work-Item Functions"
tags = ["offset", "ids"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", len = 32, expect = [
    100, 0, 1, 0, 101, 0, 1, 0, 102, 0, 1, 0, 103, 0, 1, 0, 104, 1, 1, 0, 105, 1, 1, 0, 106, 1, 1,
    0, 107, 1, 1, 0,
  ] },
]
offset = [100]
+++*/
kernel void k(global int *out) {
    global int *mine = out + 4 * (get_global_id(0) - get_global_offset(0));
    mine[0] = get_global_id(0);
    mine[1] = get_group_id(0);
    mine[2] = get_global_size(2) * get_local_size(1) * get_num_groups(2);
    mine[3] = get_global_id(1) + get_global_offset(2);
}
