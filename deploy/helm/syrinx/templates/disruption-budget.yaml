{{- if .Values.cluster.secretName -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "syrinx.selector" . | nindent 6 }}
{{- end }}
