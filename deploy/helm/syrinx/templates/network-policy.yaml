apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "syrinx.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: http }]
    - ports: [{ port: metrics }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ .Values.metrics.namespace }} }
