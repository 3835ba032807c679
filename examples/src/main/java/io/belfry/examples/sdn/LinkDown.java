package io.belfry.examples.sdn;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** A switch has lost the link on one of its ports. */
@EventType("sdn:link-down")
public record LinkDown(String switchId, int port) implements Notification {}
