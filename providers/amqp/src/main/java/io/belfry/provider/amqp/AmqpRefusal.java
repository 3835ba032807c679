package io.belfry.provider.amqp;

import java.io.IOException;

/** A failure whose message is ready for the operator. */
final class AmqpRefusal extends IOException {
    AmqpRefusal(String message) {
        super(message);
    }
}
