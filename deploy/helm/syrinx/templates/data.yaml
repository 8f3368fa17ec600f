{{- if not .Values.cluster.secretName -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.data.storageClassName }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.data.size }} }
{{- end }}
