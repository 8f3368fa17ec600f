# docker compose -f compose.yaml -f compose.cuda.yaml up
services:
  syrinx:
    build:
      dockerfile: deploy/docker/cuda.Dockerfile
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
