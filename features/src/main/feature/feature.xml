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

# Members do not authenticate each other. Set this to listen on an address other than loopback, on a network you trust.
insecure.network = false
    </config>
    <config name="org.apache.karaf.command.acl.belfry">
# Who may run Belfry's commands. Those that publish, show payloads or touch files need admin.
members = viewer
subscriptions = viewer
stats = viewer
shards = viewer
publish = admin
subscribe = admin
unsubscribe = admin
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
    </config>
    <feature>scr</feature>
    <feature>shell</feature>
    <bundle start-level="70">mvn:io.belfry/belfry-api/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-model/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-dispatcher/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-impl/${project.version}</bundle>
    <bundle start-level="70">mvn:io.belfry/belfry-shell/${project.version}</bundle>
  </feature>

  <feature name="belfry-akka" version="${project.version}" description="Belfry, clustered over Akka">
    <feature version="${project.version}">belfry</feature>
    <!-- Below the broker, so that a node which shuts down still has its links while the broker sends what it holds. -->
    <bundle start-level="69">mvn:io.belfry/belfry-provider-akka/${project.version}</bundle>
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
    <!-- Ratis logs a stack trace for each call to an absent member. Belfry says once what needs an operator. -->
    <config name="org.ops4j.pax.logging" append="true">
log4j2.logger.ratis.name = org.apache.ratis
log4j2.logger.ratis.level = OFF
    </config>
    <feature version="${project.version}">belfry</feature>
    <bundle start-level="71">mvn:io.belfry/belfry-shard/${project.version}</bundle>
    <bundle start-level="71">mvn:io.belfry/belfry-tree/${project.version}</bundle>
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
    <feature version="${project.version}">belfry-data</feature>
    <bundle start-level="80">mvn:io.belfry/belfry-examples/${project.version}</bundle>
  </feature>
</features>
