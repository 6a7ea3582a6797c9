/*+++
title = "A string of 2000 characters is printed whole"
about = "The literal is within the 4095 characters that C99 lets a literal and a conversion have."
spec = "OpenCL C: printf Format String; C99 §5.2.4.1 Translation limits"
tags = ["string", "limit"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = [{ text = "0123456789", repeat = 200 }, "|1\n"]
+++*/
#define TEN(s) s s s s s s s s s s
kernel void k(void) {
    printf("%s|%d\n", TEN(TEN("01234567890123456789")), 1);
}
