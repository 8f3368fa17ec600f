# Replicas on GPUs, which follow the queue, behind ingress-nginx.
image:
  repository: registry.example.com/syrinx
  tag: 0.1.0-cuda
gpu: true
cluster:
  secretName: syrinx-stores
models:
  claimName: syrinx-models
settings:
  SYRINX_TRUSTED_PROXIES: 10.244.0.0/16
  SYRINX_REQUESTS_PER_DAY: 1000000
autoscaling:
  enabled: true
metrics:
  podMonitor: true
  podMonitorLabels: { release: prometheus }
ingress:
  host: speech.example.com
  className: nginx
  tlsSecretName: speech-tls
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 52m
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '1800'
