{{- define "belfry.labels" -}}
app.kubernetes.io/name: belfry
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The setting "members": each pod under its own name, at its address in the headless service. */}}
{{- define "belfry.members" -}}
{{- $members := list }}
{{- range until (int .Values.members) }}
{{- $pod := printf "%s-%d" $.Release.Name . }}
{{- $members = append $members (printf "%s=%s.%s-members.%s.svc.%s:2550" $pod $pod $.Release.Name $.Release.Namespace $.Values.clusterDomain) }}
{{- end }}
{{- join ", " $members }}
{{- end }}
