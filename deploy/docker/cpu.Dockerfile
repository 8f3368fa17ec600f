# From the repository's root: docker build -f deploy/docker/cpu.Dockerfile -t syrinx .
ARG NODE_IMAGE=node:20-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN node scripts/setup.js --no-models && sh deploy/docker/assemble.sh /opt/syrinx

FROM ${NODE_IMAGE}
COPY --from=build /opt/syrinx /opt/syrinx
RUN --mount=source=deploy/docker/prepare.sh,target=/prepare.sh sh /prepare.sh
ENV SYRINX_HOST=0.0.0.0 \
    SYRINX_DATA_DIR=/var/lib/syrinx/data \
    SYRINX_MODELS_DIR=/var/cache/syrinx/models \
    SYRINX_CACHE_DIR=/var/cache/syrinx/converted
USER 10001:10001
VOLUME ["/var/lib/syrinx", "/var/cache/syrinx"]
EXPOSE 8400
HEALTHCHECK --start-period=30m --interval=10s --timeout=5s \
    CMD ["node", "-e", "fetch('http://127.0.0.1:8400/health/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "syrinx"]
CMD ["serve"]
