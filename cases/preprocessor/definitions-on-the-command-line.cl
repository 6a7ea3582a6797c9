/*+++
title = "-D takes a bare name, an empty value, and values with signs and commas"
about = "A bare name is 1. The value is tokenised as in a #define, so its = and - are not options."
spec = "OpenCL API: Preprocessor Options"
tags = ["options"]
build.options = "-D BARE  -D EMPTY= -D SAME=(2==2) -D LIST=-4,-5"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 4, expect = [1, 7, 1, -5] },
]
+++*/
kernel void k(global int *out) {
    int list[] = {LIST};
    out[0] = BARE;
    out[1] = EMPTY 7;
    out[2] = SAME;
    out[3] = list[1];
}
