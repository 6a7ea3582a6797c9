/*+++
title = "%a and %A print a float in hexadecimal"
about = """
The first digit may be any non-zero one, so 1.5 has four legal forms with two digits after the \
point."""
spec = "OpenCL C: printf Format String"
tags = ["float"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [1.5] },
]
stdout_any = [
  "0x1.80p+0 0X1.80P+0\n",
  "0x3.00p-1 0X3.00P-1\n",
  "0x6.00p-2 0X6.00P-2\n",
  "0xc.00p-3 0XC.00P-3\n",
]
+++*/
kernel void k(float x) {
    printf("%.2a %.2A\n", x, x);
}
