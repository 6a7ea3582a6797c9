"""Applies one of OpenCV's filters on the device and on the host, and fails if the images differ."""

import os
import sys
from typing import Any

import cv2
import numpy

SKIP = 77


def gaussian_blur(image: Any) -> Any:
    return cv2.GaussianBlur(image, (7, 7), 0)


def clahe(image: Any) -> Any:
    return cv2.createCLAHE(clipLimit=3.0, tileGridSize=(4, 4)).apply(image)


def main() -> int:
    # OpenCV takes a processor only if it is told to.
    os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:"
    if not cv2.ocl.useOpenCL():
        return SKIP

    noise = numpy.random.default_rng(7).random((64, 64), dtype=numpy.float32)
    # OpenCV's own tests let the two forms of CLAHE differ by one grey level.
    apply_filter, image, tolerance = {
        "gaussian-blur": (gaussian_blur, noise, 1e-4),
        "clahe": (clahe, (noise * 255).astype(numpy.uint8), 1),
    }[sys.argv[1]]
    on_host = apply_filter(image).astype(float)
    on_device = apply_filter(cv2.UMat(image)).get().astype(float)

    wrong = image.size - int(numpy.isclose(on_device, on_host, rtol=0, atol=tolerance).sum())
    print(f"{wrong} of {image.size} pixels are wrong")
    return int(wrong > 0)


sys.exit(main())
