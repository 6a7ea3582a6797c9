/*+++
title = "#line sets __LINE__, and a spliced line still counts"
about = "The backslash joins two halves of a keyword before anything is tokenised."
spec = "OpenCL C: Preprocessor Directives and Macros; C99 §6.10.4 Line control"
tags = ["source-bytes"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 2, expect = [500, 503] },
]
+++*/
kernel void k(global int *out) {
#line 500
    out[0] = __LINE__;
    in\
t at = 1;
    out[at] = __LINE__;
}
