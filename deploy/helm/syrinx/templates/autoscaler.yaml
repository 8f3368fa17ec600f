{{- if .Values.autoscaling.enabled -}}
{{- if not .Values.cluster.secretName }}{{ fail "Replicas must share their data: set cluster.secretName." }}{{ end -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "syrinx.name" . }} }
  minReplicas: {{ .Values.cluster.replicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    - type: Pods
      pods:
        metric: { name: syrinx_queue_seconds }
        target: { type: AverageValue, averageValue: {{ quote .Values.autoscaling.queueSeconds }} }
    - type: Pods
      pods:
        metric: { name: syrinx_call_load }
        target: { type: AverageValue, averageValue: {{ quote .Values.autoscaling.callLoad }} }
  behavior:
    # Work stays on the replica that took it, so one long upload must not start many.
    scaleUp:
      stabilizationWindowSeconds: 30
      policies: [{ type: Pods, value: 2, periodSeconds: 60 }]
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{ type: Pods, value: 1, periodSeconds: 120 }]
{{- end }}
