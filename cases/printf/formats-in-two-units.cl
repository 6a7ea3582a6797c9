/*+++
title = "Two linked units each print their own formats"
about = "A driver that numbers formats by unit must renumber them when it links."
spec = "OpenCL C: printf; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["units", "forum-2010"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
void other(int n) {
    printf("other %d %s\n", n, "words");
}
''']

[[launch]]
kernel = "k"
global = [1]
stdout = "main 1\nother 2 words\nmain again\n"
+++*/
void other(int n);

kernel void k(void) {
    printf("main %d\n", 1);
    other(2);
    printf("main again\n");
}
