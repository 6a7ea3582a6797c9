/*+++
title = "Two printf calls in the arms of an if print the right literal"
about = "Each call passes a literal string to %s; merging the calls must not change the output."
spec = "OpenCL C: printf Format String"
tags = ["string"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "even 0\nearly 0\nodd 1\nearly 1\neven 2\nlate\n"
args = [
  { value = "int", data = [3] },
]
+++*/
kernel void k(int n) {
    for (int i = 0; i < n; i++) {
        if (i & 1) printf("%s %d\n", "odd", i); else printf("%s %d\n", "even", i);
        if (i > 1) printf("late\n"); else printf("early %d\n", i);
    }
}
