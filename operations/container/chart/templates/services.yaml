# Members must find each other before they are ready, since being ready takes a leader.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-members
  labels: {{- include "belfry.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "belfry.labels" . | nindent 4 }}
  ports:
    - {name: events, port: 2550}
    - {name: shards, port: 2552}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "belfry.labels" . | nindent 4 }}
spec:
  selector: {{- include "belfry.labels" . | nindent 4 }}
  ports:
    - {name: https, port: 8443}
