package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Event;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.ModelListener;
import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Registration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.impl.subscribing.BrokerClient;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListenersTest extends ClusterFixture {
    record Tock(String name) implements Notification {}

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aListenerThatThrowsOnOneEventIsOfferedAllAndSoIsEveryOther(int node) {
        simulate(2);
        List<Integer> offered = new ArrayList<>();
        ListenerRegistration throwing = spread(app(node, Selectors.all()).to(tick -> {
            offered.add(tick.number());
            if (tick.number() == 3) {
                throw new StackOverflowError();
            }
        }));
        Heard other = listen(node, Selectors.all());

        publish(1, upTo(10));
        cluster.settle();

        assertThat(offered).isEqualTo(upTo(10));
        assertThat(other.numbers()).isEqualTo(upTo(10));
        assertThat(accountOf(throwing).dropped()).isEqualTo(Map.of(Counter.DROPPED_LISTENER_FAILED, 1L));
    }

    @Test
    void theLogTellsAllOfAListenersExceptionButIsNotGivenItToKeep() {
        simulate(1);
        var original = new IllegalStateException("outer", new ArithmeticException("inner"));
        spread(app(1, Selectors.local()).to(tick -> {
            throw original;
        }));

        publish(1, upTo(1));
        cluster.settle();

        assertThat(Logs.thrown()).singleElement().satisfies(logged -> {
            assertThat(logged).isNotSameAs(original).hasMessage(original.toString());
            assertThat(logged.getCause()).isNotSameAs(original.getCause()).hasMessageContaining("inner");
            assertThat(logged.getStackTrace()).isEqualTo(original.getStackTrace());
        });
    }

    @Test
    void aTroubleThatRecursIsLoggedOnceAndItsDropsAreSummedUp() {
        simulate(1);
        spread(app(1, Selectors.local()).to(tick -> {
            throw new IllegalStateException();
        }));

        publish(1, upTo(100));
        cluster.pass(Duration.ofSeconds(11));

        assertThat(Logs.take(Level.WARNING))
                .satisfiesExactly(
                        line -> assertThat(line).contains("The listener of subscription node-1:1 threw"),
                        line -> assertThat(line).contains("100 dropped.listener-failed"));
    }

    @Test
    void afterCloseNoNewCallStartsAndWhatWasQueuedIsCounted() {
        runOnThreads(1);
        Heard heard = listen(1, Selectors.local()).block();
        publish(1, upTo(1000));
        cluster.await("the first call", () -> heard.calls() == 1);

        heard.registration.close();
        assertThat(count(1, Counter.DROPPED_CLOSED)).isEqualTo(999);
        heard.unblock();
        cluster.settle();

        assertThat(heard.calls()).isEqualTo(1);
    }

    @Test
    void noCallStartsAfterACloseThatRacesWithPublishing() {
        runOnThreads(1);
        AtomicInteger late = new AtomicInteger();

        for (int round = 0; round < 500; round++) {
            AtomicBoolean closed = new AtomicBoolean();
            ListenerRegistration registration =
                    app(1, Selectors.local()).to(tick -> late.addAndGet(closed.get() ? 1 : 0));
            publish(1, upTo(round));
            registration.close();
            closed.set(true);
        }
        cluster.settle();

        assertThat(late).hasValue(0);
        assertThat(count(1, Counter.DELIVERED) + count(1, Counter.DROPPED_CLOSED))
                .isEqualTo(count(1, Counter.CHOSEN));
    }

    @Test
    void aListenerMayCloseItself() {
        runOnThreads(1);
        AtomicReference<Registration> own = new AtomicReference<>();
        AtomicInteger calls = new AtomicInteger();
        own.set(app(1, Selectors.local()).to(tick -> {
            calls.incrementAndGet();
            own.get().close();
        }));

        publish(1, upTo(100));
        cluster.settle();

        assertThat(calls).hasValue(1);
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aListenerIsCalledByOneOfItsOwnThreadsAtATimeWithEachPublishersEventsInOrder(int node) {
        runOnThreads(2, "queue.capacity", 500, "slow.after.millis", 60_000);
        AtomicInteger inside = new AtomicInteger();
        Set<String> troubles = ConcurrentHashMap.newKeySet();
        int[] next = new int[4];
        spread(app(node, Selectors.all()).to(tick -> {
            if (inside.incrementAndGet() > 1) {
                troubles.add("two calls at once");
            }
            if (!Thread.currentThread().getName().startsWith("belfry-listener-")) {
                troubles.add("called on " + Thread.currentThread().getName());
            }
            if (next[tick.number() % 4]++ != tick.number() / 4) {
                troubles.add("out of order");
            }
            inside.decrementAndGet();
        }));

        NotificationProviderService broker = node(1);
        upTo(4).stream()
                .map(thread -> CompletableFuture.runAsync(
                        () -> upTo(25_000).forEach(n -> broker.publish(new Tick(4 * n + thread))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(cluster::await);
        cluster.settle();

        assertThat(troubles).isEmpty();
        assertThat(count(node, Counter.DELIVERED)).isEqualTo(100_000);
    }

    @Test
    void aModelListenerHearsEachTypeByItsMethodInTheOrderOfPublishing() {
        simulate(2);
        List<String> calls = new ArrayList<>();
        @SuppressWarnings({"unused", "EffectivelyPrivate"}) // The broker finds its methods by reflection.
        class Clockwork implements ModelListener {
            public void onTick(Tick tick) {
                calls.add("tick " + tick.number());
            }

            public void onTock(Tock tock) {
                calls.add("tock " + tock.name());
            }
        }
        ListenerRegistration registration =
                spread(node(2).registerNotificationListener(new Clockwork(), Selectors.all()));

        Stream.of(new Tick(1), new Tock("a"), new Tick(2)).forEach(node(1)::publish);
        cluster.settle();
        registration.close();
        cluster.settle();

        assertThat(calls).containsExactly("tick 1", "tock a", "tick 2");
        assertThat(subscriptionsSeenBy(1)).isEmpty();
    }

    @Test
    void aModelListenerWithoutAFittingMethodIsRefused() {
        simulate(1);

        assertThatThrownBy(() -> node(1).registerNotificationListener(new ModelListener() {}))
                .hasMessageContaining("has no public method onXxx");
    }

    @Test
    void anEventListenerSeesTheSameIdAndPropertiesNearAndFar() {
        simulate(2);
        List<Event<Tick>> events = new ArrayList<>();
        spread(app(1, Selectors.all()).toEvents(events::add));
        spread(app(2, Selectors.all()).toEvents(events::add));
        MessageProperties properties = MessageProperties.builder()
                .priority(Priority.HIGH)
                .publisherId("topology")
                .context(Map.of("tenant", "blue"))
                .build();

        Receipt receipt = cluster.await(publish(1, 5, properties));
        cluster.settle();

        assertThat(events).hasSize(2).allSatisfy(event -> {
            assertThat(event.id()).isEqualTo(receipt.eventId());
            assertThat(event.priority()).isEqualTo(Priority.HIGH);
            assertThat(event.publisherId()).isEqualTo("topology");
            assertThat(event.context()).isEqualTo(Map.of("tenant", "blue"));
            assertThat(event.metadata()).containsEntry("message_id", event.id()).containsKey("timestamp");
            assertThat(event.notification()).isEqualTo(new Tick(5));
        });
    }

    @Test
    void aBundleThatStopsLosesItsRegistrationsAndNothingOfItIsKept() {
        runOnThreads(2);
        BrokerClient bundle =
                cluster.node(2).host().broker().client("leaving", getClass().getClassLoader());
        WeakReference<Object> application = subscribeEverythingOf(bundle);
        publish(1, upTo(10));
        cluster.settle();
        // The far member cannot retire its channels now, so this one has to let go by itself.
        cluster.partition(1);

        bundle.close();

        assertThat(subscriptionsSeenBy(2)).isEmpty();
        assertThatThrownBy(() -> bundle.registerNotificationListener(Tick.class, tick -> {}))
                .isInstanceOf(IllegalStateException.class);
        cluster.await("the application to be collected", () -> {
            System.gc();
            return application.get() == null;
        });
    }

    private WeakReference<Object> subscribeEverythingOf(BrokerClient bundle) {
        List<Object> application = Collections.synchronizedList(new ArrayList<>());
        Selector own = (event, instances) -> application.contains(instances) ? List.of() : instances;
        spread(bundle.registerNotificationListener(Tick.class, application::add, own));
        bundle.registerInterestListener(Tick.class, application::add);
        return new WeakReference<>(application);
    }

    @Test
    void aStoppedBrokerRefusesToPublish() {
        simulate(1);
        NotificationProviderService broker = node(1);

        cluster.node(1).stop();

        assertThatThrownBy(() -> broker.publish(new Tick(1))).isInstanceOf(IllegalStateException.class);
        assertThat(failureOf(broker.publish(new Tick(1), AT_LEAST_ONCE)).reason())
                .isEqualTo(PublishException.Reason.REFUSED);
    }
}
