<?xml version="1.0" encoding="UTF-8"?>
<!-- What each simulated device sends once it is subscribed to: one notification every two seconds, for two hours. -->
<notifications>
  <notification>
    <delay>2</delay>
    <times>3600</times>
    <content><![CDATA[
      <notification xmlns="urn:ietf:params:xml:ns:netconf:notification:1.0">
        <eventTime>XXXX</eventTime>
        <stalled xmlns="urn:example:fans"><tray>3</tray></stalled>
      </notification>
    ]]></content>
  </notification>
</notifications>
