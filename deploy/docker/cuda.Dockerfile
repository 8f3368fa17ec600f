# From the repository's root: docker build -f deploy/docker/cuda.Dockerfile -t syrinx:cuda .
ARG NODE_IMAGE=node:20-bookworm-slim
ARG CUDA_VERSION=13.0.2

FROM ${NODE_IMAGE} AS node

# The build includes CUDA when it finds nvcc. It needs no GPU.
# cuDNN comes from NVIDIA's packages, since the engine needs 9.15 or later, which their images lack.
FROM nvidia/cuda:${CUDA_VERSION}-devel-ubuntu24.04 AS build
ARG CUDA_VERSION
COPY --from=node /usr/local /usr/local
RUN apt-get update && apt-get install -y --no-install-recommends "libcudnn9-dev-cuda-${CUDA_VERSION%%.*}"
WORKDIR /src
COPY . .
RUN node scripts/setup.js --no-models && sh deploy/docker/assemble.sh /opt/syrinx \
    && echo "libcudnn9-cuda-${CUDA_VERSION%%.*}" >>/opt/syrinx/packages.txt

# This one has cuBLASLt, which the engine opens at run time.
FROM nvidia/cuda:${CUDA_VERSION}-runtime-ubuntu24.04
COPY --from=node /usr/local /usr/local
COPY --from=build /opt/syrinx /opt/syrinx
RUN --mount=source=deploy/docker/prepare.sh,target=/prepare.sh sh /prepare.sh
ENV SYRINX_HOST=0.0.0.0 \
    SYRINX_DATA_DIR=/var/lib/syrinx/data \
    SYRINX_MODELS_DIR=/var/cache/syrinx/models \
    SYRINX_CACHE_DIR=/var/cache/syrinx/converted \
    SYRINX_DEVICE=cuda \
    CUDA_CACHE_PATH=/var/cache/syrinx/cuda
USER 10001:10001
VOLUME ["/var/lib/syrinx", "/var/cache/syrinx"]
EXPOSE 8400
HEALTHCHECK --start-period=30m --interval=10s --timeout=5s \
    CMD ["node", "-e", "fetch('http://127.0.0.1:8400/health/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "syrinx"]
CMD ["serve"]
