# For promtool test rules. Each case also has a series or a moment that must not fire.
rule_files: [belfry-alerts.yml]
tests:
  - name: A dead member fires once, however many miss it
    interval: 1m
    input_series:
      - {series: 'belfry_peer_reachable{member="a",peer="c"}', values: 1 0 0 0}
      - {series: 'belfry_peer_reachable{member="b",peer="c"}', values: 1 0 0 0}
      - {series: 'belfry_peer_reachable{member="a",peer="b"}', values: 1 1 0 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: BelfryMemberUnreachable, exp_alerts: []}
      - eval_time: 2m
        alertname: BelfryMemberUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, peer: c}
            exp_annotations:
              summary: c is unreachable from 2 of the other members

  - name: An election does not fire, and a lost majority does
    interval: 1m
    input_series:
      - {series: 'belfry_shard_has_leader{member="a",shard="default"}', values: 1 0 1 0 0}
      - {series: 'belfry_shard_stopped{member="a",shard="default"}', values: 0x4}
      - {series: 'belfry_shard_has_leader{member="b",shard="default"}', values: 0x4}
      - {series: 'belfry_shard_stopped{member="b",shard="default"}', values: 1x4}
    alert_rule_test:
      - {eval_time: 2m, alertname: BelfryNoLeader, exp_alerts: []}
      - eval_time: 4m
        alertname: BelfryNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, shard: default}
            exp_annotations:
              summary: The shard default has no leader on 1 of its members, so nothing commits there

  - name: New drops fire, and old ones and those of closing do not
    interval: 1m
    input_series:
      - {series: 'belfry_dropped_total{member="a",reason="slow"}', values: 7 7 7 9x9}
      - {series: 'belfry_dropped_total{member="a",reason="closed"}', values: 0+5x12}
    alert_rule_test:
      - {eval_time: 2m, alertname: BelfryEventsDropped, exp_alerts: []}
      - eval_time: 3m
        alertname: BelfryEventsDropped
        exp_alerts:
          - exp_labels: {severity: warning, member: a, reason: slow}
            exp_annotations:
              summary: a drops events, for the reason slow
              description: belfry_group_dropped_total and belfry:subscriptions show whose.
      - {eval_time: 10m, alertname: BelfryEventsDropped, exp_alerts: []}

  - name: Listeners
    interval: 1m
    input_series:
      - {series: 'belfry_group_slow{member="a",group="audit",type="t"}', values: 0 1 1}
      - {series: 'belfry_group_slow{member="b",group="audit",type="t"}', values: 0 0 1}
      - {series: 'belfry_group_blocked_seconds{member="a",group="repair",type="t"}', values: 0 30 90}
    alert_rule_test:
      - eval_time: 2m
        alertname: BelfrySlowSubscriber
        exp_alerts:
          - exp_labels: {severity: warning, member: a, group: audit, type: t}
            exp_annotations:
              summary: audit on a does not keep up with t
      - {eval_time: 1m, alertname: BelfryListenerBlocked, exp_alerts: []}
      - eval_time: 2m
        alertname: BelfryListenerBlocked
        exp_alerts:
          - exp_labels: {severity: warning, member: a, group: repair, type: t}
            exp_annotations:
              summary: The listener of repair on a has finished nothing for over a minute

  - name: A topic fires once, though every member reports it
    interval: 1m
    input_series:
      - {series: 'belfry_topic_oldest_age_seconds{member="a",topic="faults"}', values: 0+60x25}
      - {series: 'belfry_topic_oldest_age_seconds{member="b",topic="faults"}', values: 0+60x25}
      - {series: 'belfry_topic_oldest_age_seconds{member="a",topic="busy"}', values: 30x25}
      - {series: 'belfry_topic_dropped_total{member="a",topic="faults",reason="quota"}', values: 0 0 4}
      - {series: 'belfry_topic_dropped_total{member="a",topic="faults",reason="expired"}', values: 3 3 3}
      - {series: 'belfry_topic_push_failing{member="a",topic="hook"}', values: 1x6}
    alert_rule_test:
      - {eval_time: 20m, alertname: BelfryQueueAgeing, exp_alerts: []}
      - eval_time: 21m
        alertname: BelfryQueueAgeing
        exp_alerts:
          - exp_labels: {severity: warning, topic: faults}
            exp_annotations:
              summary: The oldest entry of the topic faults has waited for over 15 minutes
      - eval_time: 2m
        alertname: BelfryTopicLosingEntries
        exp_alerts:
          - exp_labels: {severity: warning, topic: faults, reason: quota}
            exp_annotations:
              summary: The topic faults loses entries, for the reason quota
      - {eval_time: 4m, alertname: BelfryPushFailing, exp_alerts: []}
      - eval_time: 5m
        alertname: BelfryPushFailing
        exp_alerts:
          - exp_labels: {severity: warning, topic: hook}
            exp_annotations:
              summary: The endpoint of the topic hook does not take what is pushed

  - name: A named consumer fires, and a default one leaves that to its topic
    interval: 1m
    input_series:
      - {series: 'belfry_topic_bytes{member="a",topic="faults"}', values: 9x25}
      - {series: 'belfry_consumer_oldest_age_seconds{member="a",topic="faults",consumer="faults"}', values: 0+60x25}
      - {series: 'belfry_consumer_oldest_age_seconds{member="a",topic="faults",consumer="audit"}', values: 0+60x25}
      - {series: 'belfry_consumer_dropped_total{member="a",topic="faults",consumer="audit"}', values: 0 0 4}
    alert_rule_test:
      - eval_time: 21m
        alertname: BelfryConsumerAgeing
        exp_alerts:
          - exp_labels: {severity: warning, topic: faults, consumer: audit}
            exp_annotations:
              summary: The consumer audit of the topic faults is over 15 minutes behind
      - eval_time: 2m
        alertname: BelfryConsumerLosingEntries
        exp_alerts:
          - exp_labels: {severity: warning, topic: faults, consumer: audit}
            exp_annotations:
              summary: The consumer audit of the topic faults loses entries

  - name: Troubles that have no rule of their own
    interval: 1m
    input_series:
      - {series: 'belfry_trouble{member="a",kind="shard",subject="default",at="a"}', values: 1x6}
      - {series: 'belfry_trouble{member="a",kind="slow",subject="audit",at="b"}', values: 1x6}
    alert_rule_test:
      - eval_time: 5m
        alertname: BelfryNeedsOperator
        exp_alerts:
          - exp_labels: {severity: critical, member: a, kind: shard, subject: default}
            exp_annotations:
              summary: a has a problem with the shard default
              description: belfry:health on that member says what it is.
