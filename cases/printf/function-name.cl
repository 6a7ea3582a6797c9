/*+++
title = "__func__ holds the name of the function, also in a helper that is inlined"
about = "The name is an array, not a literal, so it is printed by character."
spec = "OpenCL C: Preprocessor Directives and Macros; OpenCL C: printf Format String"
tags = ["character"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "helper\n"
+++*/
void helper(void) {
    for (int i = 0; i < (int)sizeof(__func__) - 1; i++) printf("%c", __func__[i]);
    printf("\n");
}

kernel void k(void) {
    helper();
}
