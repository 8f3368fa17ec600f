image:
  # Required: where you pushed an image built from deploy/docker/.
  repository: ''
  # The chart's appVersion if empty.
  tag: ''
  pullSecrets: []

# Any of docs/settings.md, such as SYRINX_PUBLIC_URL, SYRINX_TRUSTED_PROXIES or SYRINX_CLAMD.
settings: {}

cluster:
  # A Secret with SYRINX_DATABASE_URL, SYRINX_S3_URL, SYRINX_S3_ACCESS_KEY_ID and SYRINX_S3_SECRET_ACCESS_KEY.
  # Without one, a single replica keeps its data on the volume below.
  secretName: ''
  replicas: 2

# Uninstalling leaves this volume in place. A cluster has none.
data:
  size: 20Gi
  storageClassName: ''

models:
  # A claim that every replica can mount. Without one, each new pod downloads the models.
  claimName: ''
  readOnly: false

# The engine starts a thread for each core of the limit.
resources:
  requests: { cpu: 2, memory: 3Gi }
  limits: { cpu: 2, memory: 4Gi }

# Needs the CUDA image.
gpu: false

shutdown:
  # For the ingress to stop sending requests.
  delaySeconds: 5
  # For requests and calls in progress.
  seconds: 60

# Needs a cluster, and an adapter that serves these two metrics: see docs/deploying.md.
autoscaling:
  enabled: false
  maxReplicas: 8
  # The seconds of work that an average replica should have queued. Keep it well under 5, the most that a flood may queue.
  queueSeconds: 3
  # The share of an average replica's engine that calls on sockets should take.
  callLoad: 600m

metrics:
  # Only pods of this namespace may reach the metrics port, which asks for no key.
  namespace: monitoring
  # For the Prometheus Operator. Other set-ups find the pods by their prometheus.io annotations.
  podMonitor: false
  podMonitorLabels: {}

service:
  type: ClusterIP
  port: 8400

ingress:
  # Turns it on.
  host: ''
  className: ''
  tlsSecretName: ''
  annotations: {}

nodeSelector: {}
tolerations: []
