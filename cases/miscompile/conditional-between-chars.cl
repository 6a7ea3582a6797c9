/*+++
title = "A conditional picks between a narrowed id and a negative char"
about = "A compiler can make the choice in eight bits, since the result is stored as a char."
spec = "C99 §6.5.15 Conditional operator"
tags = ["integer", "generated"]
launch = [{ kernel = "k", global = [1], local = [1], args = [{ buffer = "char", len = 1, expect = [-13] }] }]
+++*/
kernel void k(global char *out) {
    out[get_global_id(0)] = (char)((uint)get_local_id(0) ? (char)get_local_id(0) : (char)-13);
}
