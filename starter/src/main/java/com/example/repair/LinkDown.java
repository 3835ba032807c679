package com.example.repair;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** A switch has lost the link at one of its ports. The type's name lets the console and other programs publish it. */
@EventType("example.link-down")
public record LinkDown(String switchId, int port) implements Notification {}
