#!/bin/sh
# Makes an image that holds Node and /opt/syrinx ready to run the service.
set -eu

apt-get update
DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends ca-certificates tini </opt/syrinx/packages.txt
rm -rf /var/lib/apt/lists/*

useradd --uid 10001 --user-group --no-create-home --home-dir /tmp --shell /usr/sbin/nologin syrinx
install -d -o syrinx -g syrinx /var/lib/syrinx /var/cache/syrinx
chmod +x /opt/syrinx/bin/syrinx.js
ln -s /opt/syrinx/bin/syrinx.js /usr/local/bin/syrinx
