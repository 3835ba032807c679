<?xml version="1.0" encoding="UTF-8"?>
<!-- It names no repository, so that a controller keeps the MD-SAL and YANG Tools that it came with. -->
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="belfry-mdsal-${project.version}">

  <feature name="belfry-mdsal" version="${project.version}" description="Carries OpenDaylight's notifications through Belfry">
    <config name="io.belfry.mdsal">
# Which YANG notifications are bridged. While there is no rule, none is. A change applies at once.
# For each rule, with a name of your choice:
#   rule.NAME.types     = modules, or types as module:name, parted by commas
#   rule.NAME.direction = both (the default), out or in
#   rule.NAME.policy    = all (the default), local, one, round-robin, least-loaded, singleton or by-key:/pointer
#   rule.NAME.filter    = a filter as JSON, for what comes in
#   rule.NAME.priority  = normal (the default), high or low
#   rule.NAME.guarantee = at-most-once (the default) or at-least-once

# About how much JSON of one type may wait in MD-SAL's queues before the bridge stops adding to them.
backlog.max.bytes = 8388608
    </config>
    <feature version="${project.version}">belfry</feature>
    <feature version="[${mdsal.version},16)">odl-mdsal-dom-broker</feature>
    <feature version="[${yangtools.version},15)">odl-yangtools-codec</feature>
    <bundle start-level="73">mvn:io.belfry/belfry-mdsal/${project.version}</bundle>
  </feature>
</features>
