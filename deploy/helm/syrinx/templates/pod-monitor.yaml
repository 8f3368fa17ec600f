{{- if .Values.metrics.podMonitor -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
    {{- with .Values.metrics.podMonitorLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "syrinx.selector" . | nindent 6 }}
  podMetricsEndpoints: [{ port: metrics, interval: 15s }]
{{- end }}
