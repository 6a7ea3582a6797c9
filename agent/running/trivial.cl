/*+++
title = "A driver that works at all runs this"

[[launch]]
kernel = "trivial"
global = [1]
args = [{ buffer = "int", data = [41], expect = [42] }]
+++*/
kernel void trivial(global int *number) {
    *number += 1;
}
