# How many members there are. They are called RELEASE-0, RELEASE-1 and so on.
members: 3

image:
  repository: belfry
  # The chart's appVersion, if empty.
  tag: ""
  pullSecrets: []

# The secret with each member's keys: MEMBER.member.pem, MEMBER.https.p12 and MEMBER.https.password. RELEASE-keys, if empty.
keysSecret: ""

# A secret whose files are laid over Karaf's etc, such as users.properties or io.belfry.http.cfg.
filesSecret: ""

# The probes need belfry-monitor, which is always added.
features: [belfry-akka, belfry-queue]

# More variables, as in a container's spec. For example: [{name: BELFRY_CFG_QUEUE_CAPACITY, value: "4096"}]
env: []

# The heap is half of the memory limit.
resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 1Gi}

storage:
  size: 10Gi
  # The cluster's default, if empty.
  className: ""

clusterDomain: cluster.local
nodeSelector: {}
tolerations: []
