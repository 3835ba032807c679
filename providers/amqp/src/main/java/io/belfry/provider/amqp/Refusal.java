package io.belfry.provider.amqp;

import java.io.IOException;

/** A failure whose message is ready for the operator. */
final class Refusal extends IOException {
    Refusal(String message) {
        super(message);
    }
}
