package io.belfry.testkit.internal.workload;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** An event that only a topic's binding hears. */
@EventType("alarms")
record Alarm(String body) implements Notification {}
