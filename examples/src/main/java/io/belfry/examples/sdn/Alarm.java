package io.belfry.examples.sdn;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** A device says that a fault is present, or has gone. It says so again and again. */
@EventType("alarm")
public record Alarm(String device, String fault, boolean active) implements Notification {}
