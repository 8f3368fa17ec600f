{{- define "syrinx.name" -}}
{{- ternary .Release.Name (printf "%s-syrinx" .Release.Name) (contains "syrinx" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "syrinx.selector" -}}
app.kubernetes.io/name: syrinx
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "syrinx.metadata" -}}
name: {{ include "syrinx.name" . }}
labels:
  {{- include "syrinx.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The chart's settings, under the user's own. */}}
{{- define "syrinx.settings" -}}
SYRINX_METRICS_HOST: 0.0.0.0
SYRINX_METRICS_PORT: 9464
SYRINX_SHUTDOWN_DELAY_SECONDS: {{ .Values.shutdown.delaySeconds }}
SYRINX_SHUTDOWN_SECONDS: {{ .Values.shutdown.seconds }}
{{- if .Values.models.claimName }}
SYRINX_MODELS_DIR: /models
{{- end }}
{{- with .Values.ingress }}
{{- if .host }}
SYRINX_PUBLIC_URL: {{ ternary "http" "https" (empty .tlsSecretName) }}://{{ .host }}
{{- end }}
{{- end }}
{{- end -}}
