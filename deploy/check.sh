#!/usr/bin/env bash
# Checks each file of deploy/ with its own linter. One that is not installed is reported as skipped.
set -uo pipefail
cd "$(dirname "$0")" || exit
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
status=0

# check <program> <title> <command...>
check() {
  if ! command -v "$1" >/dev/null; then
    echo "skipped  $2: no $1"
  elif "${@:3}" >"$scratch/output" 2>&1; then
    echo "passed   $2"
  else
    echo "FAILED   $2"
    cat "$scratch/output"
    status=1
  fi
}

# A misspelt setting is only a warning to systemd, so any output is a failure.
# shellcheck disable=SC2317 # check calls it.
verify_unit() { systemd-analyze verify "$1" 2>&1 | { ! grep .; }; }

mkdir "$scratch/syrinx.service.d"
cp systemd/syrinx.service "$scratch"
cp systemd/gpu.conf "$scratch/syrinx.service.d"
check systemd-analyze 'the unit' verify_unit systemd/syrinx.service
check systemd-analyze 'the unit with gpu.conf' verify_unit "$scratch/syrinx.service"
check systemd-analyze "the unit's exposure is at most 2 of 10" \
  systemd-analyze security --offline=true --threshold=20 systemd/syrinx.service

check shellcheck 'the scripts' shellcheck check.sh docker/*.sh helm/*.sh
for file in docker/*.Dockerfile; do
  check npx "$file" npx --yes dockerfile-utils@0.16.3 lint "$file"
  check hadolint "$file" hadolint "$file"
done

compose=(docker-compose)
if docker compose version >/dev/null 2>&1; then compose=(docker compose); fi
check "${compose[0]}" 'compose.yaml' "${compose[@]}" -f docker/compose.yaml config
check "${compose[0]}" 'compose.cuda.yaml' "${compose[@]}" -f docker/compose.yaml -f docker/compose.cuda.yaml config

for values in helm/examples/*.yaml; do
  check helm "the chart with $values" helm lint --strict helm/syrinx -f "$values"
  check helm 'its templates' helm template syrinx helm/syrinx -f "$values"
done
check kube-apiserver 'the manifests' helm/validate.sh helm/examples/*.yaml
exit $status
