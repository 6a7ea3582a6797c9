/*+++
title = "A library may leave a function for the program to define"
about = """
Without function pointers, this is how a library takes a callback. Only the executable needs \
every symbol. The library sums the program's term over 1 to 4: 1 + 8 + 27 + 64."""
spec = "OpenCL API: Library Linking Options; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["library", "missing-symbol"]
requires.opencl = "1.2"
build.via = "link"
build.library = ['''
int term(int i);

int sum_to(int n) {
    int sum = 0;
    for (int i = 1; i <= n; i++) sum += term(i);
    return sum;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [4], expect = [100] },
]
+++*/
int sum_to(int n);

int term(int i) {
    return i * i * i;
}

kernel void k(global int *v) {
    v[0] = sum_to(v[0]);
}
