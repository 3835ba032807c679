package io.belfry.testkit.internal.check;

import io.belfry.api.Guarantee;
import io.belfry.testkit.internal.check.ClientLifetimes.Broker;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.SignalFact.Publish;
import io.belfry.testkit.internal.history.SignalFact.Settled;
import io.belfry.testkit.internal.workload.Signal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One signal, as a history tells it. */
final class ObservedPublish {
    record Hearing(ObservedInstance by, long at) {}

    final Operation<Publish> publish;
    final Broker broker;
    final @Nullable Settled receipt;
    final List<Hearing> hearings = new ArrayList<>();

    ObservedPublish(Operation<Publish> publish, ClientLifetimes lifetimes) {
        this.publish = publish;
        broker = lifetimes.brokerOf(publish.start().client());
        receipt = publish.answer(Settled.class).orElse(null);
    }

    Publish call() {
        return publish.call();
    }

    Class<? extends Signal> type() {
        return call().up() ? Signal.Up.class : Signal.Down.class;
    }

    long at() {
        return publish.beganAt();
    }

    long settledAt() {
        return publish.endedAt();
    }

    /** A time by which it was surely sent. A member holds events back while it learns who listens, and a group may end meanwhile. */
    long sentBy() {
        return hearings.stream().mapToLong(Hearing::at).reduce(settledAt(), Math::min);
    }

    boolean isReliable() {
        return call().guarantee() == Guarantee.AT_LEAST_ONCE;
    }

    boolean reached(Broker other) {
        return receipt != null && receipt.reached().contains(other.id);
    }

    /** Whether its publisher may have chosen any event anew while this one was unconfirmed. */
    boolean wasPerhapsChosenAnew() {
        return isReliable() && (receipt == null || receipt.chosenAgain() > call().chosenAgain());
    }

    boolean served(ObservedInstance instance, long before) {
        return hearings.stream()
                .anyMatch(each -> each.at < before && each.by.audience().equals(instance.audience()));
    }

    @Override
    public String toString() {
        return "event " + publish.id() + " (" + call().priority() + ", " + call().guarantee() + ", from " + broker.host
                + ")";
    }
}
