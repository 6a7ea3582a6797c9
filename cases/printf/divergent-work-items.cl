/*+++
title = "Work-items print different formats different numbers of times"
about = """
A vectorised printf must obey each lane's mask. Of 16 work-items, every fifth prints a word, and \
the last three count to 1, 2 and 3."""
spec = "OpenCL C: printf Output Synchronization"
tags = ["work-items", "vectoriser"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [16]
local = [16]
stdout = "five\nfive\nfive\nfive\n13:0\n14:0\n14:1\n15:0\n15:1\n15:2\n"
stdout_match = "interleaved"
+++*/
kernel void k(void) {
    int me = get_global_id(0);
    if (me % 5 == 0) printf("five\n");
    for (int i = 0; i < me - 12; i++) printf("%d:%d\n", me, i);
}
