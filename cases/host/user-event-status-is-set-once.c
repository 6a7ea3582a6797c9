/*+++
title = "A user event starts as submitted, and its status can be set only once"
about = """
CL_RUNNING is no status that the host may set, and a second change must be refused."""
spec = "OpenCL API: Event Objects"
tags = ["user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_event event = CREATE(clCreateUserEvent, context);
    cl_int status = status_of(event);
    expect(status == CL_SUBMITTED, "a new user event has status %d", status);
    cl_int error = clSetUserEventStatus(event, CL_RUNNING);
    expect(error == CL_INVALID_VALUE, "setting CL_RUNNING returned %d, not CL_INVALID_VALUE", error);
    CHECK(clSetUserEventStatus(event, CL_COMPLETE));
    error = clSetUserEventStatus(event, CL_COMPLETE);
    expect(error == CL_INVALID_OPERATION, "a second change returned %d, not CL_INVALID_OPERATION", error);
    status = status_of(event);
    expect(status == CL_COMPLETE, "a completed user event has status %d", status);
    pass();
}
