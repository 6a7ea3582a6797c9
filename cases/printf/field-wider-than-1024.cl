/*+++
title = "A width of 1100 is filled, and the text after it is printed"
about = "C99 lets one conversion produce at least 4095 characters."
spec = "OpenCL C: printf Format String; C99 §7.19.6.1 The fprintf function"
tags = ["integer", "limit"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [4] },
]
stdout = ["[", { text = " ", repeat = 1099 }, "4]\n"]
+++*/
kernel void k(int n) {
    printf("[%1100d]\n", n);
}
