<?xml version="1.0" encoding="UTF-8"?>
<property-edits xmlns="http://karaf.apache.org/tools/property-edits/1.0.0">
  <edits>
    <!-- Everything that the distribution needs is in its system folder, so it asks no remote repository. -->
    <edit>
      <file>org.ops4j.pax.url.mvn.cfg</file>
      <operation>put</operation>
      <key>org.ops4j.pax.url.mvn.repositories</key>
      <value>${karaf.home.uri}${karaf.default.repository}@id=system@snapshots</value>
    </edit>
    <edit>
      <file>org.apache.karaf.shell.cfg</file>
      <operation>put</operation>
      <key>sshHost</key>
      <value>127.0.0.1</value>
    </edit>
    <edit>
      <file>custom.properties</file>
      <operation>put</operation>
      <key>karaf.shutdown.host</key>
      <value>127.0.0.1</value>
    </edit>
  </edits>
</property-edits>
