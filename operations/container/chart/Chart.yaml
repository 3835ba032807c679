apiVersion: v2
name: belfry
description: A cluster of Belfry, the notification broker for Apache Karaf
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">= 1.25.0-0"
