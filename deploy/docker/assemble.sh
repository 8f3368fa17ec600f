#!/bin/sh
# Run in a built checkout. Moves what the service needs into the given folder, and lists the system packages that it
# needs in packages.txt there.
set -eu
target=$1

npm prune --omit=dev --ignore-scripts --no-save --no-audit --no-fund
mkdir -p "$target/build/Release"
mv LICENSE package.json bin dist models node_modules "$target"
mv build/Release/syrinx.node build/Release/syrinx-decode build/Release/syrinx-phonemize "$target/build/Release"

# The packages' names change with each release of a distribution, so ask which ones hold the linked libraries.
libraries=$(objdump -p "$target"/build/Release/* | awk -v folder="*/$(uname -m)-linux-gnu/" '$1 == "NEEDED" { print folder $2 }')
owners=$(echo "$libraries" | xargs dpkg-query --search)
echo "$owners" | cut -d: -f1 | sort -u >"$target/packages.txt"
