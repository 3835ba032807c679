package com.example.repair;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** Traffic now avoids a failed link. */
@EventType("example.rerouted")
public record Rerouted(String switchId, int port) implements Notification {}
