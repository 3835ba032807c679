/** Pushes to Kafka endpoints. */
@NullMarked
package io.belfry.pusher.kafka;

import org.jspecify.annotations.NullMarked;
