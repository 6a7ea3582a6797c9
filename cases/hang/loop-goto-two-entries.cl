/*+++
title = "A loop with two entries made of gotos gives each work-item its own count"
about = """
goto is part of OpenCL C, but a compiler may refuse a loop that is entered in the middle. One \
that accepts it must count the Collatz steps of 2 to 17."""
spec = "OpenCL C: Restrictions; C99 §6.8.6.1 The goto statement"
tags = ["loop", "irreducible-control-flow"]
build.expect = "either"

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [1, 7, 2, 5, 8, 16, 3, 19, 6, 14, 9, 9, 17, 17, 4, 12] },
]
+++*/
kernel void k(global int *out) {
    int n = get_global_id(0) + 2, steps = 0;
    if (n & 1) goto odd;
even:
    n /= 2; steps++;
    if (n == 1) goto done;
    if (!(n & 1)) goto even;
odd:
    n = 3 * n + 1; steps++;
    goto even;
done:
    out[get_global_id(0)] = steps;
}
