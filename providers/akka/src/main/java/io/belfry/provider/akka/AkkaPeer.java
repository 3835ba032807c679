package io.belfry.provider.akka;

import akka.actor.ActorRef;
import akka.actor.Address;
import io.belfry.provider.akka.Signal.Greeting;

/**
 * Another actor system, as it last described itself.
 *
 * @param heardAt the tick of that greeting
 * @param left whether it has said farewell
 */
record AkkaPeer(ActorRef actor, Greeting greeting, long heardAt, boolean left) {
    long uid() {
        return greeting.uid();
    }

    String name() {
        return greeting.name();
    }

    Address address() {
        return actor.path().address();
    }
}
