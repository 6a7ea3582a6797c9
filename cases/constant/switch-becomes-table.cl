/*+++
title = "A dense switch that only picks values gives the right one"
about = """
Optimisers turn such a switch into a constant table of their own, which must land in an address \
space that the device can read."""
spec = "C99 §6.8.4.2 The switch statement"
tags = ["table", "optimiser"]

[[launch]]
kernel = "k"
global = [5]
args = [
  { buffer = "int", data = [0, 3, 5, 6, -1], expect = [1700, -40000, 99, 0, 0] },
]
+++*/
int lookup(int key) {
    switch (key) {
    case 0: return 1700;
    case 1: return 23;
    case 2: return 5000000;
    case 3: return -40000;
    case 4: return 8;
    case 5: return 99;
    default: return 0;
    }
}

kernel void k(global int *v) {
    v[get_global_id(0)] = lookup(v[get_global_id(0)]);
}
