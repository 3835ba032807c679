<?xml version="1.0" encoding="UTF-8"?>
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="belfry-${project.version}">

  <feature name="belfry" version="${project.version}" description="The Belfry notification broker and its commands">
    <config name="io.belfry">
# Belfry's settings. A change applies at once; a wrong one is logged, and the last good settings stay.
# Limits and queue sizes are listed by: config:meta io.belfry

# The same on every member.
cluster.name = belfry

# This member's name in the list below.
member.name = node-1

# Every member, such as: node-1=127.0.0.1:2550, node-2=127.0.0.1:2560
# While this is empty, Belfry is a one-node broker and opens no port.
members =

# The folder of this member's keys, such as etc/belfry-keys. belfry:keys-create makes them.
# With keys, members authenticate each other, encrypt, and may listen on any address.
keys =

# Without keys, set this to listen on an address other than loopback, on a network you trust.
insecure.network = false
    </config>
    <config name="org.apache.karaf.command.acl.belfry">
# Who may run Belfry's commands. Those that publish, show payloads or touch files need admin.
members = viewer
subscriptions = viewer
stats = viewer
shards = viewer
topics = viewer
consumers = viewer
buckets = viewer
keys = viewer
mdsal = viewer
health = viewer
versions = viewer
owners = viewer
publish = admin
subscribe = admin
unsubscribe = admin
claim = admin
release = admin
claims = admin
tail = admin
explain = admin
data-commit = admin
data-put = admin
data-merge = admin
data-delete = admin
data-get = admin
data-watch = admin
data-export = admin
data-import = admin
voter-add = admin
voter-remove = admin
shard-create = admin
shard-delete = admin
shard-move = admin
shard-drain = admin
topic-create = admin
topic-bind = admin
topic-unbind = admin
topic-delete = admin
topic-peek = admin
topic-purge = admin
consumer-create = admin
consumer-seek = admin
consumer-delete = admin
bucket-name = admin
bucket-forget = admin
bucket-bind = admin
bucket-unbind = admin
keys-create = admin
keys-add = admin
keys-rotate = admin
    </config>
    <feature>scr</feature>
    <feature>shell</feature>
    <bundle start-level="70">mvn:io.belfry/belfry-api/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-model/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-runtime/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-dispatcher/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-impl/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-monitor/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-shell/${project.version}</bundle>
  </feature>

  <feature name="belfry-akka" version="${project.version}" description="Belfry, clustered over Akka">
    <feature version="${project.version}">belfry</feature>
    <!-- Below the broker, so that a node which shuts down still has its links while the broker sends what it holds. -->
    <bundle start-level="69">mvn:io.belfry/belfry-provider-akka/${project.version}</bundle>
  </feature>

  <feature name="belfry-pekko" version="${project.version}" description="Belfry, clustered over Apache Pekko">
    <feature version="${project.version}">belfry</feature>
    <bundle start-level="69">mvn:io.belfry/belfry-provider-pekko/${project.version}</bundle>
  </feature>

  <feature name="belfry-hazelcast" version="${project.version}" description="Belfry, clustered over Hazelcast">
    <feature version="${project.version}">belfry</feature>
    <bundle start-level="69">mvn:io.belfry/belfry-provider-hazelcast/${project.version}</bundle>
  </feature>

  <feature name="belfry-amqp" version="${project.version}" description="Belfry, clustered through an AMQP 0-9-1 broker">
    <feature version="${project.version}">belfry</feature>
    <bundle start-level="69">mvn:io.belfry/belfry-provider-amqp/${project.version}</bundle>
  </feature>

  <feature name="belfry-data" version="${project.version}" description="Belfry's replicated data trees, and listeners to their changes">
    <config name="io.belfry.data">
# The settings of Belfry's data trees. All are listed by: config:meta io.belfry.data

# Where this member keeps its replica. A relative name starts from Karaf's base folder. Keep it out of Karaf's data
# folder, which karaf clean removes.
folder = belfry-data
    </config>
    <feature version="${project.version}">belfry</feature>
    <bundle start-level="71">mvn:io.belfry/belfry-log/${project.version}</bundle>
    <bundle start-level="71">mvn:io.belfry/belfry-node/${project.version}</bundle>
  </feature>

  <feature name="belfry-queue" version="${project.version}" description="Belfry's topics, their queues, and bucket notifications">
    <feature version="${project.version}">belfry-data</feature>
  </feature>

  <!--
    Of two features with the same config, Karaf takes either one's, and Pax Web's binds every interface. As a
    prerequisite, this one comes first. Settings that are there already stay as they are.
  -->
  <feature name="belfry-http-defaults" version="${project.version}" hidden="true" description="Keeps a new HTTP service on loopback">
    <config name="org.ops4j.pax.web">
# Karaf's HTTP service. Requests are signed but not encrypted: turn TLS on before you listen beyond loopback.
org.ops4j.pax.web.listening.addresses = 127.0.0.1
org.osgi.service.http.enabled = true
org.osgi.service.http.port = 8181
org.osgi.service.http.secure.enabled = false
javax.servlet.context.tempdir = ${karaf.data}/pax-web/tmp

# Belfry's routes never wait on a thread, and a pool that may grow does so with each burst of requests.
org.ops4j.pax.web.server.minThreads = 24
org.ops4j.pax.web.server.maxThreads = 24
    </config>
  </feature>

  <feature name="belfry-http" version="${project.version}" description="Belfry over HTTP: SQS, SNS, bucket notifications and events">
    <config name="io.belfry.http">
# The keys that AWS clients sign with. While there is none, nothing is let in. A change applies at once.
# For each key, with an id of your choice:
#   key.ID.secret = at least 16 characters
#   key.ID.rights = any of consume, publish, administer
    </config>
    <feature version="${project.version}" prerequisite="true">belfry-http-defaults</feature>
    <feature version="${project.version}">belfry-queue</feature>
    <!-- Jetty, unless Pax Web already runs on another server. -->
    <feature dependency="true">pax-web-http-jetty</feature>
    <feature>pax-web-whiteboard</feature>
    <!-- Right after the server, so that a node which starts or stops answers 503, which clients retry, and not 404. -->
    <bundle start-level="31">mvn:io.belfry/belfry-http/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-web/${project.version}</bundle>
    <!-- Below Pax Web, so that no browser which reads a topic is sent away while the node starts or stops. -->
    <bundle start-level="29">mvn:io.belfry/belfry-http-events/${project.version}</bundle>
    <requirement>pax.web.http.provider</requirement>
  </feature>

  <feature name="belfry-monitor" version="${project.version}" description="Belfry's status page, Prometheus metrics and probes">
    <feature version="${project.version}" prerequisite="true">belfry-http-defaults</feature>
    <feature version="${project.version}">belfry</feature>
    <feature dependency="true">pax-web-http-jetty</feature>
    <feature>pax-web-whiteboard</feature>
    <bundle start-level="70">mvn:io.belfry/belfry-web/${project.version}</bundle>
    <bundle start-level="73">mvn:io.belfry/belfry-monitor-web/${project.version}</bundle>
    <requirement>pax.web.http.provider</requirement>
  </feature>

  <feature name="belfry-push" version="${project.version}" description="Drains Belfry's pushed topics. Each protocol has a feature of its own">
    <config name="io.belfry.push">
# Where topics may be pushed to. While this is empty, nothing is. All settings are listed by: config:meta io.belfry.push
allowed.endpoints =
    </config>
    <feature version="${project.version}">belfry-queue</feature>
    <!-- Above its pushers, so that it does not miss them while a node starts or stops. -->
    <bundle start-level="72">mvn:io.belfry/belfry-push/${project.version}</bundle>
  </feature>

  <feature name="belfry-push-http" version="${project.version}" description="Pushes Belfry's topics to HTTP endpoints">
    <feature version="${project.version}">belfry-push</feature>
    <bundle start-level="71">mvn:io.belfry/belfry-push-http/${project.version}</bundle>
  </feature>

  <feature name="belfry-push-amqp" version="${project.version}" description="Pushes Belfry's topics to AMQP 0-9-1 brokers">
    <feature version="${project.version}">belfry-push</feature>
    <bundle start-level="71">mvn:io.belfry/belfry-push-amqp/${project.version}</bundle>
  </feature>

  <feature name="belfry-push-kafka" version="${project.version}" description="Pushes Belfry's topics to Kafka">
    <feature version="${project.version}">belfry-push</feature>
    <bundle start-level="71">mvn:io.belfry/belfry-push-kafka/${project.version}</bundle>
  </feature>

  <feature name="belfry-examples" version="${project.version}" description="A small SDN application on Belfry">
    <config name="org.apache.karaf.command.acl.sdn">
journal = viewer
switches = viewer
connect = admin
fail = admin
pause = admin
resume = admin
    </config>
    <feature version="${project.version}">belfry-queue</feature>
    <bundle start-level="80">mvn:io.belfry/belfry-examples/${project.version}</bundle>
  </feature>
</features>
