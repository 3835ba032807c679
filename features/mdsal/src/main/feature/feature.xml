<?xml version="1.0" encoding="UTF-8"?>
<!-- It names no repository, so that a controller keeps the MD-SAL and YANG Tools that it came with. -->
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="belfry-mdsal-${project.version}">

  <feature name="belfry-mdsal" version="${project.version}" description="Carries OpenDaylight's notifications, datastore changes and devices through Belfry">
    <config name="io.belfry.mdsal">
# What is bridged. While there is no rule, nothing is. A change applies at once. Each rule has a name of your choice.
# For notifications:
#   rule.NAME.types     = modules, or types as module:name, parted by commas
#   rule.NAME.direction = both (the default), out or in
#   rule.NAME.policy    = all (the default), local, one, round-robin, least-loaded, singleton or by-key:/pointer
#   rule.NAME.filter    = a filter as JSON, for what comes in
#   rule.NAME.guarantee = at-most-once (the default) or at-least-once
# For a datastore's changes:
#   rule.NAME.path      = a path as RESTCONF writes it, with * for any key
#   rule.NAME.store     = config (the default) or operational
# For the notifications of mounted devices:
#   rule.NAME.devices   = node ids, or * for all
# For any:
#   rule.NAME.priority  = normal (the default), high or low

# About how much JSON of one type may wait in MD-SAL's queues, or of one rule's changes for Belfry.
backlog.max.bytes = 8388608
    </config>
    <feature version="${project.version}">belfry</feature>
    <feature version="[${mdsal.version},16)">odl-mdsal-dom-broker</feature>
    <feature version="[${yangtools.version},15)">odl-yangtools-codec</feature>
    <bundle start-level="73">mvn:io.belfry/belfry-mdsal/${project.version}</bundle>
    <conditional>
      <condition>odl-mdsal-broker</condition>
      <!-- Below the broker, which then knows its members when it starts. -->
      <bundle start-level="69">mvn:io.belfry/belfry-odl/${project.version}</bundle>
    </conditional>
    <conditional>
      <condition>odl-aaa-shiro</condition>
      <bundle start-level="73">mvn:io.belfry/belfry-aaa/${project.version}</bundle>
    </conditional>
  </feature>
</features>
