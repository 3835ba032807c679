package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.data.DataBroker;
import io.belfry.bench.harness.BenchPublisher;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Like {@link BelfryData}, but each commit is made by a {@code by-key} listener, which confirms its event only afterwards. */
public abstract sealed class BelfryListener extends BelfryData {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    /** It waits for each commit. */
    public static final class Blocking extends BelfryListener {
        @Override
        ListenerRegistration subscribe(SubscriptionBuilder<JsonNotification> options, DataBroker data) {
            return options.to(event -> Brokers.await(commit(data, sequenceOf(event))));
        }
    }

    /** It returns each commit's stage. */
    public static final class Async extends BelfryListener {
        @Override
        ListenerRegistration subscribe(SubscriptionBuilder<JsonNotification> options, DataBroker data) {
            return options.toAsync(event -> commit(data, sequenceOf(event)));
        }
    }

    abstract ListenerRegistration subscribe(SubscriptionBuilder<JsonNotification> options, DataBroker data);

    /** Each member has a type of its own, so that the commits keep the order of the events and can be checked by it. */
    @Override
    BenchPublisher committer(NotificationProviderService broker, DataBroker data, int member, Semaphore room) {
        String type = "bench.change." + member;
        Brokers.await(subscribe(broker.subscribe(type).selector(Selectors.byKey("/switch")), data)
                .spread());
        return event -> {
            room.acquire();
            var change = JsonNotification.of(
                    type, Map.of("switch", event.sequence() % SWITCHES, "sequence", event.sequence()));
            var unused = broker.publish(change, CONFIRMED).whenComplete((receipt, failure) -> room.release());
        };
    }

    private static long sequenceOf(JsonNotification event) {
        return (Long) requireNonNull(event.payload().get("sequence"));
    }
}
