# From the project's root: docker build --file deploy/kubernetes/Dockerfile --tag clmatrix:0.1.0 .
FROM rust:1.95-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source --root /installed

FROM debian:bookworm-slim
# systemd brings journalctl, with which the agent reads the kernel's log of an earlier boot.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates ocl-icd-libopencl1 systemd \
    && rm -rf /var/lib/apt/lists/* \
    && mkdir -p /etc/OpenCL/vendors \
    && echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd
# NVIDIA's container toolkit then mounts the node's driver.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build /installed/bin/clmatrix /usr/bin/clmatrix
