/*+++
title = "A library made of two units that call each other links into a program"
about = """
-create-library joins compiled objects into one that a later link accepts. The result is 3 * 3 + \
4 * 4."""
spec = "OpenCL API: Library Linking Options; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["library"]
requires.opencl = "1.2"
build.via = "link"
build.library = ['''
int square(int x) {
    return x * x;
}
''', '''
int square(int x);

int norm(int x, int y) {
    return square(x) + square(y);
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [3, 4], expect = [25, 4] },
]
+++*/
int norm(int x, int y);

kernel void k(global int *v) {
    v[0] = norm(v[0], v[1]);
}
