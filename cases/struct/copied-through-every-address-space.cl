/*+++
title = "A padded struct is assigned from global to local to private memory and back"
about = "The two work-items swap their records. The float3 takes the room of a float4."
spec = "OpenCL C: Alignment of Types; C99 §6.5.16.1 Simple assignment"
tags = ["copy", "vector"]
requires.opencl = "1.1"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [2]
local = [2]
args = [
  { buffer = ["char", "float3", "short"], data = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], expect = [6, 7, 8, 9, 10, 1, 2, 3, 4, 5] },
]
+++*/
typedef struct {
    char c;
    float3 f;
    short s;
} record;

kernel void k(global record *v) {
    local record box[2];
    size_t me = get_local_id(0);
    box[me] = v[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    record theirs = box[1 - me];
    v[me] = theirs;
}
