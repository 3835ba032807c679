<?xml version="1.0" encoding="UTF-8"?>
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="${project.artifactId}-${project.version}">
  <feature name="${project.artifactId}" version="${project.version}" description="${project.name}">
    <!-- The broker with its trees and topics. Whoever runs the cluster chooses its provider. -->
    <feature>belfry-queue</feature>
    <bundle>mvn:${project.groupId}/${project.artifactId}/${project.version}</bundle>
  </feature>
</features>
