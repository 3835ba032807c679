package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.History.NEVER;

import io.belfry.testkit.internal.check.ClientLifetimes.Broker;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.SignalFact.Heard;
import io.belfry.testkit.internal.history.SignalFact.Missed;
import io.belfry.testkit.internal.history.SignalFact.Spread;
import io.belfry.testkit.internal.history.SignalFact.Subscribe;
import io.belfry.testkit.internal.workload.Application;
import java.util.ArrayList;
import java.util.List;

/** One subscription to signals, as a history tells it. */
final class ObservedInstance {
    final Operation<Subscribe> subscribe;
    final Broker broker;
    final Application application;
    final List<HistoryLine<Heard>> hearings = new ArrayList<>();
    final List<HistoryLine<Missed>> misses = new ArrayList<>();
    String subscription = "";

    /** Until here it was surely open. */
    long closingAt;

    /** From here on it was surely closed. */
    long closedAt = NEVER;

    /** The brokers that surely knew it once it had spread. */
    final List<String> spreadTo;

    ObservedInstance(Operation<Subscribe> subscribe, ClientLifetimes lifetimes) {
        this.subscribe = subscribe;
        broker = lifetimes.brokerOf(subscribe.start().client());
        application = Application.named(subscribe.call().group()).orElseThrow();
        closingAt = lifetimes.endOf(subscribe.start().client());
        spreadTo = subscribe.answer(Spread.class).map(Spread::reached).orElse(List.of());
    }

    boolean isOpen() {
        return closingAt == NEVER;
    }

    long spreadAt() {
        return subscribe.endedAt();
    }

    /** What an event has to reach: this instance, or any of its group. */
    Object audience() {
        return application.picksOne() ? application : this;
    }

    boolean wants(ObservedPublish event) {
        return application.type().isAssignableFrom(event.type())
                && (!subscribe.call().evenKeysOnly() || event.call().key() % 2 == 0)
                && (!application.policy().equals("local") || broker.equals(event.broker));
    }

    /** Whether the event must reach it: it wants the event, the publisher surely knew and could reach it, and it outlasted the receipt. */
    boolean isDue(ObservedPublish event) {
        return spreadAt() < event.at()
                && closingAt > event.settledAt()
                && wants(event)
                && event.reached(broker)
                && (spreadTo.contains(event.broker.id) || event.broker.bornAfter > spreadAt());
    }

    long missedSince(long moment) {
        return misses.stream()
                .filter(line -> line.at() > moment)
                .mapToLong(line -> line.fact().count())
                .sum();
    }

    @Override
    public String toString() {
        return subscription + " of " + application.group() + " (" + subscribe + ")";
    }
}
