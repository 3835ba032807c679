/** Pushes to AMQP endpoints. */
@NullMarked
package io.belfry.pusher.amqp;

import org.jspecify.annotations.NullMarked;
