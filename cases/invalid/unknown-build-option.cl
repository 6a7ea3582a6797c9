/*+++
title = "An unknown build option is refused"
about = """
A misspelt option that is ignored changes results without a word. The specification names the \
error; a failed build is taken as well."""
spec = "OpenCL API: Building Program Executables"
tags = ["options"]
build.options = "-cl-no-such-option"

[expect]
phase = "build"
errors = ["CL_INVALID_BUILD_OPTIONS", "CL_BUILD_PROGRAM_FAILURE"]
+++*/
kernel void k(global int *out) {
    out[0] = 1;
}
