/**
 * The provider on Akka Cluster. An {@code AkkaSession} keeps one {@code AkkaEngine} running, whose {@code AkkaPubSubActor} finds the other
 * members and receives their frames.
 */
@NullMarked
package io.belfry.provider.akka;

import org.jspecify.annotations.NullMarked;
