/*+++
title = "A guard that admits one id does not lift the guard inside it"
about = "Work-item 4 passes the outer test and fails the inner one, so nothing is stored."
spec = "OpenCL C: Work-Item Functions; C99 §6.8.4.1 The if statement"
tags = ["guard", "vectoriser", "generated"]
launch = [{ kernel = "k", global = [8], local = [8], args = [{ buffer = "uint", len = 8, expect = [0, 0, 0, 0, 0, 0, 0, 0] }] }]
+++*/
kernel void k(global uint *out) {
    if ((uint)get_global_id(0) == 4u) {
        if (21u <= (uint)get_local_id(0)) out[get_global_id(0)] = (uint)get_global_id(0);
    }
}
