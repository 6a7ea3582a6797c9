/*+++
title = "Trigraphs and digraphs stand for their punctuation"
about = "OpenCL C takes both from C99. Compilers in a GNU mode leave trigraphs alone."
spec = "C99 §5.2.1.1 Trigraph sequences; C99 §6.4.6 Punctuators"
tags = ["source-bytes"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 2, expect = [7, 3] },
]
+++*/
%:define THREE 3

kernel void k(global int *out) <%
    out??(0??) = 4 ??! THREE;
    out<:1:> = THREE;
%>
