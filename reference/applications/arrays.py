"""Computes on an array with PyOpenCL or CLBlast, and fails unless NumPy gets the same."""

import ctypes
import sys

import numpy
import pyopencl
import pyopencl.array
import pyopencl.scan

LENGTH = 3001
# Sums of such small whole numbers are exact as floats too, in any order.
VALUES = numpy.random.default_rng(7).integers(0, 16, LENGTH)


def has_right_prefix_sum(queue: pyopencl.CommandQueue) -> bool:
    scan = pyopencl.scan.InclusiveScanKernel(queue.context, numpy.int32, "a + b", neutral="0")
    sums = scan(pyopencl.array.to_device(queue, VALUES.astype(numpy.int32))).get()
    return bool(numpy.array_equal(sums, VALUES.cumsum()))


def has_right_dot_product(queue: pyopencl.CommandQueue) -> bool:
    vector = pyopencl.array.to_device(queue, VALUES.astype(numpy.float32))
    product = pyopencl.array.to_device(queue, numpy.zeros(1, numpy.float32))
    size, pointer = ctypes.c_size_t, ctypes.c_void_p
    output = [pointer(product.data.int_ptr), size(0)]
    operand = [pointer(vector.data.int_ptr), size(0), size(1)]
    queue_pointer = ctypes.byref(pointer(queue.int_ptr))

    dot = ctypes.CDLL("libclblast.so.1").CLBlastSdot
    status = dot(size(LENGTH), *output, *operand, *operand, queue_pointer, None)
    if status != 0:
        sys.exit(f"CLBlast gave the status {status}")
    return bool(product.get()[0] == VALUES.dot(VALUES))


def main() -> int:
    check = {"prefix-sum": has_right_prefix_sum, "clblast-dot": has_right_dot_product}[sys.argv[1]]
    device = pyopencl.get_platforms()[0].get_devices()[0]
    context = pyopencl.Context([device])
    is_right = check(pyopencl.CommandQueue(context))
    print("The result is right" if is_right else "The result is wrong")
    return int(not is_right)


sys.exit(main())
