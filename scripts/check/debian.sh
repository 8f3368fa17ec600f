#!/bin/bash
# Proves that "npm start" and "npm test" need nothing but Node, in a minimal Debian 12 root made by debootstrap.
# Usage, as root: npm run check:debian -- <folder> [--prepare]
# The folder is new, or holds a root that --prepare made. It stays afterwards, with nothing mounted in it.
set -euo pipefail

fail() { echo "$1" >&2 && exit 1; }
announce() { printf '\n==> %s\n' "$1"; }

[[ $# == 1 || ($# == 2 && $2 == --prepare) ]] || fail 'Usage: npm run check:debian -- <folder> [--prepare]'
[[ $(id -u) == 0 ]] || fail 'debootstrap and chroot need root.'
command -v debootstrap >/dev/null || fail 'This needs debootstrap. Run: apt-get install debootstrap'

# Every mount and every process belongs to these namespaces, and so ends with the script, however that ends.
if [[ $$ != 1 ]]; then
  exec unshare --mount --propagation private --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
# The first process of a namespace ignores the signals that it has no handler for.
trap 'exit 130' INT TERM

checkout=$(realpath "$(dirname "$0")/../..")
root=$(cd "${INIT_CWD:-.}" && realpath --canonicalize-missing "$1")
untouched=$root/.holds-only-node
node=$(realpath "$(command -v node)")

# How this machine reaches packages and models. A file that one of these names is copied in.
mapfile -t carried < <(compgen -e | grep -iE \
  '^((https?|no)_proxy|HF_ENDPOINT|HF_HUB_.*|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|PIP_(CERT|INDEX_URL|DEFAULT_TIMEOUT))$')
environment=(HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin CI=true)
for name in "${carried[@]}"; do environment+=("$name=${!name}"); done

inside() { chroot "$root" env -i "${environment[@]}" "$@" </dev/null; }
copy_in() { if [[ -f $1 ]]; then install -D --mode="$(stat -L -c %a "$1")" "$1" "$root${2:-$1}"; fi; }

bootstrap() {
  [[ -z $(ls -A "$root" 2>/dev/null) ]] || fail "$root holds files, and is no unused root. Name a new folder."
  announce "Making a Debian 12 root in $root"
  # This machine's mirror if it has Debian's, and else debootstrap's own.
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
  debootstrap --variant=minbase --include=ca-certificates bookworm "$root" ${mirror:+"$mirror"}

  announce "Adding Node $("$node" --version)"
  copy_in "$node" /usr/local/bin/node
  mkdir -p "$root/usr/local/lib/node_modules" "$root/usr/local/include"
  cp -rL "$(dirname "$(realpath "$(command -v npm)")")/.." "$root/usr/local/lib/node_modules/npm"
  for tool in npm npx; do ln -s "../lib/node_modules/npm/bin/$tool-cli.js" "$root/usr/local/bin/$tool"; done
  if [[ -d ${node%/bin/*}/include/node ]]; then cp -r "${node%/bin/*}/include/node" "$root/usr/local/include"; fi
  touch "$untouched"
}

carry_configuration() {
  copy_in /etc/resolv.conf
  copy_in /etc/hosts
  copy_in /etc/pip.conf
  for name in "${carried[@]}"; do copy_in "${!name}"; done
  # Installing a package may rebuild the bundle, from the certificates in this folder.
  for file in /usr/local/share/ca-certificates/*; do copy_in "$file"; done
  copy_in /etc/ssl/certs/ca-certificates.crt
  for file in /etc/apt/auth.conf /etc/apt/auth.conf.d/*; do copy_in "$file"; done
  { apt-config dump 2>/dev/null || true; } | { grep -E '^Acquire::(https?::|Check-)' || true; } >"$root/etc/apt/apt.conf.d/99host"
  # Both may hold credentials, and /root is closed to other users.
  copy_in "$HOME/.config/pip/pip.conf" /root/.config/pip/pip.conf
  local npmrc=("$(npm config get globalconfig)" "$(npm config get userconfig)")
  { cat "${npmrc[@]}" 2>/dev/null || true; } | { grep -vE '^(prefix|cache|nodedir) *=' || true; } >"$root/root/.npmrc"
  copy_in "$(npm config get cafile)"
  echo "registry=$(npm config get registry)" >>"$root/root/.npmrc"
}

mount_system() {
  mount -t proc proc "$root/proc"
  mount -t sysfs -o ro sysfs "$root/sys" || true
  mount -t tmpfs tmpfs "$root/dev/shm"
  mount -t devpts -o newinstance devpts "$root/dev/pts"
}

check_reach() {
  announce 'Checking that the root reaches the packages and lacks the tools'
  inside apt-get -qq update -o APT::Update::Error-Mode=any
  inside npm view koa@3.0.0 version
  for tool in g++ make cmake python3 git curl; do
    if inside sh -c "command -v $tool"; then fail "The root already has $tool."; fi
  done
}

# The files that git would commit. The tests that need recordings find them beside the checkout.
copy_project() {
  mkdir -p "$root/work/syrinx"
  git -C "$checkout" -c safe.directory="$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --files-from=- --ignore-failed-read -c | tar -C "$root/work/syrinx" -x --no-same-owner
  if [[ -d $checkout/../shared/corpus ]]; then
    mkdir -p "$root/work/shared"
    cp -rL "$checkout/../shared/corpus" "$root/work/shared"
  fi
}

[[ -f $untouched ]] || bootstrap
carry_configuration
mount_system
check_reach
if [[ ${2:-} == --prepare ]]; then announce "$root is ready" && exit; fi

rm "$untouched"
copy_project
announce 'npm start'
inside sh -c 'cd /work/syrinx && node scripts/check/start.js'
announce 'npm test'
inside sh -c 'cd /work/syrinx && npm test'
announce 'All passed'
