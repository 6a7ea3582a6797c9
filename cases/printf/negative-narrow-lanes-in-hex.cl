/*+++
title = "Lanes of char and short vectors print in their own width under x and o"
about = """
Vector arguments are not promoted, so a lane with its top bit set has two or four hexadecimal \
digits."""
spec = "OpenCL C: printf Format String"
tags = ["vector", "integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "FF,80,7F,0\nffff,8000,1,0\n377,200,177,0\n"
+++*/
kernel void k(void) {
    printf("%v4hhX\n", (uchar4)(255, 128, 127, 0));
    printf("%v4hx\n", (ushort4)(65535, 32768, 1, 0));
    printf("%v4hho\n", (uchar4)(255, 128, 127, 0));
}
