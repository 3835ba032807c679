apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "belfry.labels" . | nindent 4 }}
spec:
  serviceName: {{ .Release.Name }}-members
  replicas: {{ .Values.members }}
  # No member is ready until a majority runs, so none may wait for the one before.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: {{- include "belfry.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "belfry.labels" . | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "belfry.labels" . | nindent 20 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: belfry
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          env:
            - name: BELFRY_CFG_MEMBER_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: BELFRY_HTTPS_ADDRESS
              value: 0.0.0.0
            - name: BELFRY_CFG_CLUSTER_NAME
              value: {{ .Release.Name | quote }}
            - name: BELFRY_CFG_MEMBERS
              value: {{ include "belfry.members" . | quote }}
            - name: BELFRY_CFG_KEYS
              value: /run/secrets/belfry-keys/$(BELFRY_CFG_MEMBER_NAME)
            - name: BELFRY_FEATURES
              value: {{ append .Values.features "belfry-monitor" | uniq | join ", " | quote }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: events, containerPort: 2550}
            - {name: shards, containerPort: 2552}
            - {name: https, containerPort: 8443}
          startupProbe:
            httpGet: {path: /belfry/live, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /belfry/live, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /belfry/ready, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/belfry}
            - {name: tmp, mountPath: /tmp}
            - {name: keys, mountPath: /run/secrets/belfry-keys, readOnly: true}
            {{- if .Values.filesSecret }}
            - {name: files, mountPath: /etc/belfry, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: keys
          secret:
            secretName: {{ .Values.keysSecret | default (printf "%s-keys" .Release.Name) | quote }}
            defaultMode: 0440
            items:
              {{- range $number := until (int .Values.members) }}
              {{- range list "member.pem" "https.p12" "https.password" }}
              - key: {{ $.Release.Name }}-{{ $number }}.{{ . }}
                path: {{ $.Release.Name }}-{{ $number }}/{{ . }}
              {{- end }}
              {{- end }}
        {{- with .Values.filesSecret }}
        - name: files
          secret: {secretName: {{ quote . }}, defaultMode: 0440}
        {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.storage.size | quote }}}
