package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationListener;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** The cluster of one test, and the words that the tests are written in. */
abstract class ClusterFixture {
    static final MessageProperties AT_MOST_ONCE = MessageProperties.defaults();
    static final MessageProperties AT_LEAST_ONCE =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();
    static final MessageProperties HIGH =
            MessageProperties.builder().priority(Priority.HIGH).build();
    static final MessageProperties LOW =
            MessageProperties.builder().priority(Priority.LOW).build();

    record Tick(int number) implements Notification {}

    /** Keeps what it hears. While it is blocked, it stays in its call; that needs real threads. */
    static final class Heard implements NotificationListener<Tick> {
        private final List<Integer> numbers = Collections.synchronizedList(new ArrayList<>());
        private final AtomicLong missed = new AtomicLong();
        private final AtomicInteger calls = new AtomicInteger();
        private volatile Semaphore passes;
        ListenerRegistration registration;

        @Override
        public void onNotification(Tick tick) {
            calls.incrementAndGet();
            Semaphore gate = passes;
            if (gate != null) {
                gate.acquireUninterruptibly();
            }
            numbers.add(tick.number());
        }

        @Override
        public void onMissed(long count) {
            missed.addAndGet(count);
        }

        Heard block() {
            passes = new Semaphore(0);
            return this;
        }

        void let(int through) {
            passes.release(through);
        }

        void unblock() {
            Semaphore gate = passes;
            passes = null;
            if (gate != null) {
                gate.release();
            }
        }

        List<Integer> numbers() {
            return new ArrayList<>(numbers);
        }

        int count() {
            return numbers.size();
        }

        int calls() {
            return calls.get();
        }

        long missed() {
            return missed.get();
        }
    }

    TestCluster cluster;
    private final List<Heard> listeners = new ArrayList<>();

    @AfterEach
    void stopCluster() {
        listeners.forEach(Heard::unblock);
        if (cluster != null) {
            cluster.close();
        }
    }

    /** Starts a cluster on the virtual clock. Settings come as key, value, key, value. */
    void simulate(int size, Object... settings) {
        cluster = TestCluster.simulated(size, 1, pairs(settings));
    }

    void runOnThreads(int size, Object... settings) {
        cluster = TestCluster.of(size, pairs(settings));
    }

    NotificationProviderService node(int number) {
        return cluster.node(number).broker();
    }

    /** The options of an instance of the group "app". */
    SubscriptionBuilder<Tick> app(int node, Selector selector) {
        return node(node).subscribe(Tick.class).group("app").selector(selector);
    }

    Heard listen(int node, Selector selector) {
        return listen(app(node, selector));
    }

    Heard listen(SubscriptionBuilder<Tick> options) {
        Heard heard = new Heard();
        listeners.add(heard);
        heard.registration = spread(options.to(heard));
        return heard;
    }

    ListenerRegistration spread(ListenerRegistration registration) {
        cluster.await(registration.spread());
        return registration;
    }

    void publish(int node, List<Integer> numbers) {
        numbers.forEach(number -> node(node).publish(new Tick(number)));
    }

    List<CompletableFuture<Receipt>> publish(int node, List<Integer> numbers, MessageProperties properties) {
        return numbers.stream().map(number -> publish(node, number, properties)).toList();
    }

    CompletableFuture<Receipt> publish(int node, int number, MessageProperties properties) {
        return node(node).publish(new Tick(number), properties).toCompletableFuture();
    }

    PublishException failureOf(CompletionStage<Receipt> receipt) {
        Throwable failure = cluster.await(receipt.handle((value, thrown) -> thrown));
        assertThat(failure).isInstanceOf(PublishException.class);
        return (PublishException) failure;
    }

    long count(int node, Counter counter) {
        return cluster.node(node).view().counters().get(counter);
    }

    List<SubscriptionView> subscriptionsSeenBy(int node) {
        return cluster.await(cluster.node(node).view().subscriptions());
    }

    /** Asks again if its member did not answer within the survey's two seconds. */
    Account accountOf(ListenerRegistration registration) {
        List<Account> answer = new ArrayList<>();
        cluster.await("the account of " + registration.id(), () -> {
            subscriptionsSeenBy(1).stream()
                    .filter(view -> view.id().equals(registration.id()))
                    .findAny()
                    .orElseThrow()
                    .account()
                    .ifPresent(answer::add);
            return !answer.isEmpty();
        });
        return answer.get(0);
    }

    static List<Integer> upTo(int end) {
        return range(0, end);
    }

    static List<Integer> range(int start, int end) {
        return IntStream.range(start, end).boxed().toList();
    }

    static List<Integer> allOf(Heard... listeners) {
        return Stream.of(listeners)
                .flatMap(heard -> heard.numbers().stream())
                .sorted()
                .toList();
    }

    private static Map<String, Object> pairs(Object[] settings) {
        Map<String, Object> map = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            map.put((String) settings[i], settings[i + 1]);
        }
        return map;
    }
}
