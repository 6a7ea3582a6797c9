/*+++
title = "The result of printf can decide a branch"
about = """
printf returns 0 on success, so the error path stays silent. A driver that returns a count takes \
it."""
spec = "OpenCL C: printf"
tags = ["call"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [1] },
]
stdout = "step 1\nok\n"
+++*/
kernel void k(int n) {
    if (printf("step %d\n", n) != 0) printf("lost\n");
    else printf("ok\n");
}
