# Alert rules for Belfry. They expect every member to be scraped at /belfry/metrics, and one cluster in a job.
# The thresholds are a start: change them to what your events are worth.
groups:
  - name: belfry
    rules:
      - alert: BelfryMemberUnreachable
        expr: count by (job, peer) (belfry_peer_reachable == 0)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.peer }} is unreachable from {{ $value }} of the other members"

      - alert: BelfryNoLeader
        expr: count by (job, shard) (belfry_shard_has_leader == 0 and belfry_shard_stopped == 0)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The shard {{ $labels.shard }} has no leader on {{ $value }} of its members, so nothing commits there"

      # A closing subscription drops what it held, a declined event is sent again, and a superseded one was asked for.
      - alert: BelfryEventsDropped
        expr: sum by (job, member, reason) (increase(belfry_dropped_total{reason!~"closed|declined|superseded"}[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.member }} drops events, for the reason {{ $labels.reason }}"
          description: "belfry_group_dropped_total and belfry:subscriptions show whose."

      - alert: BelfrySlowSubscriber
        expr: sum by (job, member, group, type) (belfry_group_slow) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.group }} on {{ $labels.member }} does not keep up with {{ $labels.type }}"

      - alert: BelfryListenerBlocked
        expr: max by (job, member, group, type) (belfry_group_blocked_seconds) > 60
        labels:
          severity: warning
        annotations:
          summary: "The listener of {{ $labels.group }} on {{ $labels.member }} has finished nothing for over a minute"

      - alert: BelfryQueueAgeing
        expr: max by (job, topic) (belfry_topic_oldest_age_seconds) > 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The oldest entry of the topic {{ $labels.topic }} has waited for over 15 minutes"

      - alert: BelfryTopicLosingEntries
        expr: max by (job, topic, reason) (increase(belfry_topic_dropped_total[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "The topic {{ $labels.topic }} loses entries, for the reason {{ $labels.reason }}"

      - alert: BelfryConsumerAgeing
        expr: max by (job, topic, consumer) (belfry_consumer_oldest_age_seconds) > 900 unless on (job, consumer) label_replace(belfry_topic_bytes, "consumer", "$1", "topic", "(.*)")
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The consumer {{ $labels.consumer }} of the topic {{ $labels.topic }} is over 15 minutes behind"

      - alert: BelfryConsumerLosingEntries
        expr: max by (job, topic, consumer) (increase(belfry_consumer_dropped_total[5m])) > 0 unless on (job, consumer) label_replace(belfry_topic_bytes, "consumer", "$1", "topic", "(.*)")
        labels:
          severity: warning
        annotations:
          summary: "The consumer {{ $labels.consumer }} of the topic {{ $labels.topic }} loses entries"

      - alert: BelfryPushFailing
        expr: max by (job, topic) (belfry_topic_push_failing) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The endpoint of the topic {{ $labels.topic }} does not take what is pushed"

      - alert: BelfryNeedsOperator
        expr: sum by (job, member, kind, subject) (belfry_trouble{kind=~"broker|part|shard|absent|handover|memory|topic"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.member }} has a problem with the {{ $labels.kind }} {{ $labels.subject }}"
          description: "belfry:health on that member says what it is."
