/*+++
title = "A loop whose uchar counter has to wrap round ends"
about = "Conversion to uchar is modulo 256, so steps of 3 reach zero from any start."
spec = "C99 §6.3.1.3 Signed and unsigned integers"
tags = ["loop", "optimiser"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 253, 255], expect = [85, 170, 1, 171] },
]
+++*/
kernel void k(global int *v) {
    int trips = 0;
    for (uchar c = v[get_global_id(0)]; c != 0 && trips < 1000; c += 3) trips++;
    v[get_global_id(0)] = trips;
}
