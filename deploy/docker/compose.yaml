# One machine, with every upload scanned by ClamAV. Further settings go in syrinx.env, beside this file.
name: syrinx

services:
  syrinx:
    build:
      context: ../..
      dockerfile: deploy/docker/cpu.Dockerfile
    environment:
      SYRINX_CLAMD: clamav:3310
    env_file:
      - path: syrinx.env
        required: false
    ports:
      # Docker's published ports bypass the host's firewall, so this one is for a proxy on the same machine.
      - 127.0.0.1:8400:8400
    volumes:
      - data:/var/lib/syrinx
      - models:/var/cache/syrinx
    depends_on:
      clamav:
        condition: service_healthy
    restart: unless-stopped
    # More than SYRINX_SHUTDOWN_DELAY_SECONDS + SYRINX_SHUTDOWN_SECONDS + 10.
    stop_grace_period: 35s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    ulimits:
      core: 0
    logging: &rotated
      driver: local

  clamav:
    image: clamav/clamav-debian:stable
    environment:
      # The three sizes must exceed SYRINX_MAX_UPLOAD_MB.
      CLAMD_CONF_StreamMaxLength: 100M
      CLAMD_CONF_MaxFileSize: 100M
      CLAMD_CONF_MaxScanSize: 400M
      CLAMD_CONF_AlertExceedsMax: 'yes'
    volumes:
      - signatures:/var/lib/clamav
    restart: unless-stopped
    logging: *rotated

volumes:
  data:
  models:
  signatures:
