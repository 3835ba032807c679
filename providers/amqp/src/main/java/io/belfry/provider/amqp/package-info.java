/**
 * The provider on an AMQP 0-9-1 broker. An {@code AmqpSession} keeps one {@code BrokerSession} open, over which members send frames and
 * announcements to each other's queues. {@code Presence} tells from those who is reachable.
 */
@NullMarked
package io.belfry.provider.amqp;

import org.jspecify.annotations.NullMarked;
