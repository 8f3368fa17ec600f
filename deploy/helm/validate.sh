#!/usr/bin/env bash
# Has a Kubernetes API server of its own, on loopback, judge the chart's manifests for each file of values. That checks
# their schemas and the "restricted" Pod Security Standard. It has no nodes, so nothing runs.
set -euo pipefail
chart=$(dirname "$0")/syrinx
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill -9; wait; rm -r "$scratch"' EXIT

free_port() { node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'; }
store=http://127.0.0.1:$(free_port)
port=$(free_port)
token=$(openssl rand -hex 16)
echo "$token,checker,1,system:masters" >"$scratch/tokens"
openssl genrsa -out "$scratch/key" 2048

etcd --data-dir "$scratch/etcd" --listen-client-urls "$store" --advertise-client-urls "$store" \
  --listen-peer-urls "http://127.0.0.1:$(free_port)" >"$scratch/log" 2>&1 &
kube-apiserver --etcd-servers "$store" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$port" \
  --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 --cert-dir "$scratch" \
  --token-auth-file "$scratch/tokens" --service-account-issuer syrinx --service-account-key-file "$scratch/key" \
  --service-account-signing-key-file "$scratch/key" >>"$scratch/log" 2>&1 &

kube() {
  kubectl --kubeconfig /dev/null --cache-dir "$scratch/cache" --server "https://127.0.0.1:$port" --token "$token" \
    --certificate-authority "$scratch/apiserver.crt" "$@"
}
until kube get --raw /readyz >/dev/null 2>&1; do
  if ((SECONDS > 120)); then tail "$scratch/log" && exit 1; fi
  sleep 2
done

kube create namespace check
kube label namespace check pod-security.kubernetes.io/warn=restricted
for values in "$@"; do
  # A PodMonitor's schema comes with the Prometheus Operator.
  helm template syrinx "$chart" -f "$values" --set metrics.podMonitor=false |
    kube create --namespace check --dry-run=server --validate=strict --warnings-as-errors -f -
done
