{{- $cluster := .Values.cluster.secretName -}}
{{- $resources := deepCopy .Values.resources -}}
{{- if .Values.gpu }}{{ $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "syrinx.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ if $cluster }}{{ .Values.cluster.replicas }}{{ else }}1{{ end }}
  {{- end }}
  strategy:
    {{- if $cluster }}
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- else }}
    type: Recreate
    {{- end }}
  # A new pod may have models to download.
  progressDeadlineSeconds: 1800
  selector:
    matchLabels:
      {{- include "syrinx.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "syrinx.selector" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      automountServiceAccountToken: false
      # A Service named syrinx would otherwise set SYRINX_PORT to its own URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdown.delaySeconds .Values.shutdown.seconds 15 }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "syrinx.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: syrinx
          image: {{ required "Set image.repository." .Values.image.repository }}:{{ default .Chart.AppVersion .Values.image.tag }}
          ports:
            - { name: http, containerPort: 8400 }
            - { name: metrics, containerPort: 9464 }
          env:
            {{- range $name, $value := mergeOverwrite (include "syrinx.settings" . | fromYaml) .Values.settings }}
            - name: {{ $name }}
              {{- /* As plain text, a large number would be written with an exponent. */}}
              value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
            {{- end }}
          {{- if $cluster }}
          envFrom:
            - secretRef: { name: {{ $cluster }} }
          {{- end }}
          # The service listens once the database is migrated, and is live while it downloads models.
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 3
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson $resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/syrinx }
            - { name: cache, mountPath: /var/cache/syrinx }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.models.claimName }}
            - { name: models, mountPath: /models, readOnly: {{ .Values.models.readOnly }} }
            {{- end }}
      volumes:
        - name: data
          {{- if $cluster }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: { claimName: {{ include "syrinx.name" . }} }
          {{- end }}
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        {{- with .Values.models.claimName }}
        - { name: models, persistentVolumeClaim: { claimName: {{ . }} } }
        {{- end }}
