/*+++
title = "A static function does not capture calls that another unit makes to an external one of that name"
about = """
The three units hold a static value, an external value and a caller of the external one. The \
kernel adds its own 1 to ten times the external 2."""
spec = "C99 §6.2.2 Linkages of identifiers; OpenCL C: Storage-Class Specifiers"
tags = ["units", "static"]
requires.opencl = "1.2"
build.via = "link"
build.option_sets = ["", "-cl-opt-disable"]
build.units = ['''
int value(void);

int tens(void) {
    return 10 * value();
}
''', '''
int value(void) {
    return 2;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [21] },
]
+++*/
static int value(void) {
    return 1;
}

int tens(void);

kernel void k(global int *out) {
    out[0] = value() + tens();
}
