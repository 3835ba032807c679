package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Event;
import io.belfry.api.EventType;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithCluster(simulated = true)
class DurableTest {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    interface Fault extends Notification {}

    @EventType("fan.stopped")
    record FanStopped(String device, int number) implements Fault {}

    private final List<FanStopped> heard = new ArrayList<>();
    private TestCluster cluster;

    @BeforeEach
    void startStorage(TestCluster given) {
        cluster = given;
        cluster.leader();
    }

    @Test
    void eventsOutliveTheirPublisherAndWaitForAnInstanceEachKeysInOrder() {
        ListenerRegistration first = byDevice(2).to(heard::add);
        cluster.await(first.spread());
        first.unsubscribe();
        List<FanStopped> sent = publish(1, 0, 600);
        cluster.node(1).crash();
        cluster.pass(Duration.ofMinutes(5));
        assertThat(heard).isEmpty();

        byDevice(2).to(heard::add);
        byDevice(3).to(heard::add);
        cluster.await("every event", () -> heard.size() >= sent.size());

        assertThat(byKey(heard)).isEqualTo(byKey(sent));
    }

    @Test
    void anEventThatIsPublishedRightAfterSubscribingIsKeptAndComesAsItWasPublished() {
        List<Event<Fault>> events = new ArrayList<>();
        cluster.node(1).broker().subscribe(Fault.class).durable().toEvents(events::add);
        Receipt receipt = cluster.await(cluster.node(1)
                .broker()
                .publish(
                        new FanStopped("core-1", 1),
                        MessageProperties.builder()
                                .guarantee(Guarantee.AT_LEAST_ONCE)
                                .priority(Priority.HIGH)
                                .publisherId("fans")
                                .context(Map.of("user", "ops"))
                                .build()));
        cluster.await("the event", () -> !events.isEmpty());

        Event<Fault> event = events.get(0);
        assertThat(List.of(event.notification(), event.id(), event.publisherId(), event.priority(), event.context()))
                .containsExactly(
                        new FanStopped("core-1", 1), receipt.eventId(), "fans", Priority.HIGH, Map.of("user", "ops"));
    }

    @Test
    void anInstanceHearsOnlyKeysThatItHasGainedThroughJoinsAndLeaves() {
        List<String> faults = new ArrayList<>();
        Map<String, Integer> owners = new HashMap<>();
        IntFunction<ListenerRegistration> join = node -> byDevice(node)
                .onHandover(change -> IntStream.range(0, 10)
                        .mapToObj(n -> "core-" + n)
                        .forEach(device -> {
                            if (change.loses(device)) {
                                owners.remove(device, node);
                            } else if (change.gains(device) && owners.put(device, node) != null) {
                                faults.add(device + " had two owners");
                            }
                        }))
                .toAsync(event -> {
                    if (!Objects.equals(owners.get(event.device()), node)) {
                        faults.add(event + " went to " + node);
                    }
                    return CompletableFuture.completedFuture(heard.add(event));
                });
        ListenerRegistration first = join.apply(1);
        List<FanStopped> sent = new ArrayList<>(publish(1, 0, 200));
        cluster.await(join.apply(2).spread());
        sent.addAll(publish(1, 200, 200));
        var unused = join.apply(3);
        first.close();
        sent.addAll(publish(1, 400, 200));
        cluster.await("every event", () -> heard.size() >= sent.size());

        assertThat(faults).isEmpty();
        assertThat(byKey(heard)).isEqualTo(byKey(sent));
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "round-robin", "least-loaded", "singleton", "exclusive", "owner:/device"})
    void underEveryPolicyThatPicksEachEventIsHeardOnce(String policy) {
        for (int node = 2; node <= 3; node++) {
            ListenerRegistration instance =
                    durable(node).selector(Selectors.parse(policy)).to(heard::add);
            cluster.await(
                    policy.startsWith("owner")
                            ? instance.claim(IntStream.range(0, 5)
                                    .map(n -> 2 * n + instance.id().charAt(5) % 2)
                                    .mapToObj(n -> "core-" + n)
                                    .toList())
                            : instance.spread());
            cluster.await(instance.spread());
        }
        List<FanStopped> sent = publish(1, 0, 100);
        cluster.await("every event", () -> heard.size() >= sent.size());
        cluster.settle();

        assertThat(heard).containsExactlyInAnyOrderElementsOf(sent);
        if (policy.matches("singleton|exclusive")) {
            assertThat(heard).isEqualTo(sent);
        }
    }

    @Test
    void anEventThatFailsHoldsUpItsKeyAloneAndShowsInHealth() {
        AtomicBoolean broken = new AtomicBoolean(true);
        byDevice(1).to(event -> {
            if (event.number() == 0 && broken.get()) {
                throw new IllegalStateException("planted");
            }
            heard.add(event);
        });
        List<FanStopped> sent = publish(1, 0, 30);
        cluster.pass(Duration.ofSeconds(20));
        assertThat(heard).hasSize(27);
        assertThat(cluster.node(1).problems()).singleElement().asString().contains("durable-fans");

        broken.set(false);
        cluster.await("every event", () -> heard.size() >= sent.size());
        assertThat(byKey(heard)).isEqualTo(byKey(sent));
    }

    @ParameterizedTest
    @CsvSource({"singleton,by-key:/device", "by-key:/device,round-robin", "by-key:/device,least-loaded"})
    void underAPolicyThatItsOrderServesNoEventOvertakesTheBacklog(String first, String second) {
        ListenerRegistration old = durable(1).selector(Selectors.parse(first)).to(heard::add);
        cluster.await(old.spread());
        old.close();
        List<FanStopped> sent = new ArrayList<>(publish(1, 0, 900));

        cluster.await(
                durable(2).selector(Selectors.parse(second)).to(heard::add).spread());
        sent.addAll(publish(1, 900, 30));

        cluster.await("every event", () -> heard.size() >= sent.size());
        assertThat(byKey(heard)).isEqualTo(byKey(sent));
    }

    @ParameterizedTest
    @CsvSource({"by-key:/device,singleton", "by-key:/device,by-key:/number", "round-robin,by-key:/device"})
    void aPolicyThatNeedsAnotherOrderIsRefused(String first, String second) {
        ListenerRegistration old = durable(1).selector(Selectors.parse(first)).to(heard::add);
        cluster.await(old.spread());
        cluster.settle();

        assertThatThrownBy(() -> durable(2).selector(Selectors.parse(second)).to(heard::add))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("this policy needs another");
        publish(2, 0, 1);
        cluster.await("the event", () -> heard.size() == 1);
    }

    @Test
    void ofTwoOrdersThatAreAskedForAtOnceOneIsRefused() {
        var stages = Stream.of(byDevice(1), durable(2).selector(Selectors.byKey("/number")))
                .map(builder -> builder.to(heard::add).spread().toCompletableFuture())
                .toList();

        cluster.await("both answers", () -> stages.stream().allMatch(CompletableFuture::isDone));
        assertThat(stages)
                .filteredOn(CompletableFuture::isCompletedExceptionally)
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"600,1", "3,600"})
    void unclaimedKeysKeepNoClaimedOneWaiting(int keys, int eventsOfEach) {
        ListenerRegistration instance =
                durable(1).selector(Selectors.parse("owner:/device")).to(heard::add);
        cluster.await(instance.claim(List.of("mine")));
        cluster.await(instance.spread());
        List<FanStopped> sent = publish(
                2,
                IntStream.range(0, keys * eventsOfEach)
                        .mapToObj(n -> new FanStopped("u" + n / eventsOfEach, n))
                        .toList());

        List<FanStopped> mine = publish(2, List.of(new FanStopped("mine", 0)));
        cluster.pass(Duration.ofSeconds(10));

        assertThat(heard).isEqualTo(mine);
        heard.clear();
        cluster.await(
                instance.claim(sent.stream().map(FanStopped::device).distinct().toList()));
        cluster.await("every event", () -> heard.size() >= sent.size());
        assertThat(byKey(heard)).isEqualTo(byKey(sent));
    }

    @Test
    void healthSaysWhyAnEntryIsNotHeard() {
        cluster.await(durable(1)
                .selector(Selectors.parse("owner:/device"))
                .to(heard::add)
                .spread());
        TopicService topics = cluster.node(1).topics();
        cluster.await(topics.push(cluster.await(topics.topics()).get(0).name(), Message.of("junk")));

        cluster.pass(Duration.ofSeconds(10));

        assertThat(cluster.node(1).problems()).singleElement().asString().contains("It is not an event.");
    }

    @Test
    void theLatestSubscriptionsFilterIsTheGroups() {
        ListenerRegistration old = durable(1)
                .filter(NotificationFilter.builder().payload("device", "core-1").build())
                .to(heard::add);
        cluster.await(old.spread());
        old.close();
        publish(2, 0, 3);
        cluster.await(durable(1)
                .filter(NotificationFilter.builder().payload("device", "core-4").build())
                .to(heard::add)
                .spread());
        publish(2, 3, 10);
        cluster.pass(Duration.ofSeconds(10));

        assertThat(heard).map(FanStopped::number).containsExactly(1, 4);
    }

    @Test
    void aGroupsTopicIsNeitherDeletedUnderAnInstanceNorChangedByHand() {
        ListenerRegistration instance = durable(1).to(heard::add);
        cluster.await(instance.spread());
        TopicService topics = cluster.node(2).topics();
        String name = cluster.await(topics.topics()).get(0).name();

        for (CompletionStage<?> deletion : List.of(topics.deleteConsumer(name), topics.delete(name))) {
            assertThatThrownBy(() -> cluster.await(deletion)).hasMessageContaining("still has an instance");
        }
        for (CompletionStage<?> change : List.of(
                topics.unbind(name, "fan.stopped"),
                topics.bind(name, "other", NotificationFilter.any()),
                topics.update(name, Map.of(TopicAttributes.KEY_POINTER, "/number")),
                topics.update(name, Map.of(TopicAttributes.DURABLE_GROUP, "")),
                topics.update(name, Map.of(TopicAttributes.DEFAULT_CONSUMER, "false")))) {
            assertThatThrownBy(() -> cluster.await(change)).hasMessageContaining("is a durable group's");
        }
        publish(2, 0, 1);
        cluster.await("the event", () -> heard.size() == 1);

        instance.close();
        cluster.settle();
        cluster.await(topics.deleteConsumer(name));
        cluster.pass(Duration.ofSeconds(2));
        assertThat(cluster.await(topics.topics())).isEmpty();
    }

    @Test
    @Tag("ci")
    void whileItsTopicCannotBeMadeOnlyItsOwnEventsFail() {
        TopicService topics = cluster.node(1).topics();
        for (int from = 0; from < 20_000; from += 1000) {
            cluster.await(CompletableFuture.allOf(IntStream.range(from, from + 1000)
                    .mapToObj(n -> topics.create("t" + n, Map.of()).toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new)));
        }

        ListenerRegistration instance = durable(1).to(heard::add);

        assertThatThrownBy(() -> publish(1, 0, 1)).hasMessageContaining("has no topic yet");
        assertThatThrownBy(() -> cluster.await(instance.spread())).hasMessageContaining("already 20000 topics");
        cluster.await(cluster.node(1).broker().publish(JsonNotification.of("other", Map.of()), CONFIRMED));
        cluster.await(topics.delete("t0"));
        cluster.pass(Duration.ofSeconds(10));
        publish(1, 1, 1);
        cluster.await("the event", () -> heard.size() == 1);
    }

    @Test
    void whatCannotBeDurableIsRefusedWithTheReason() {
        for (Selector policy : List.<Selector>of(Selectors.local(), Selectors.all(), (event, instances) -> instances)) {
            assertThatThrownBy(() -> durable(1).selector(policy).to(heard::add))
                    .hasMessageContaining("cannot be durable, since");
        }
        assertThatThrownBy(() -> durable(1).latestBy("/device").to(heard::add))
                .hasMessageContaining("keeps every event");
        try (TestCluster bare = TestCluster.simulated(1, 1, Map.of())) {
            assertThatThrownBy(() -> bare.node(1)
                            .broker()
                            .subscribe(Fault.class)
                            .durable()
                            .to(event -> {}))
                    .hasMessageContaining("belfry-queue");
        }
    }

    private SubscriptionBuilder<FanStopped> durable(int node) {
        return cluster.node(node)
                .broker()
                .subscribe(FanStopped.class)
                .group("fans")
                .durable();
    }

    private SubscriptionBuilder<FanStopped> byDevice(int node) {
        return durable(node).selector(Selectors.byKey("/device"));
    }

    private List<FanStopped> publish(int node, int from, int count) {
        return publish(
                node,
                IntStream.range(from, from + count)
                        .mapToObj(n -> new FanStopped("core-" + n % 10, n))
                        .toList());
    }

    private List<FanStopped> publish(int node, List<FanStopped> events) {
        events.stream()
                .map(event -> cluster.node(node).broker().publish(event, CONFIRMED))
                .toList()
                .forEach(cluster::await);
        return events;
    }

    private static Map<String, List<FanStopped>> byKey(List<FanStopped> events) {
        return events.stream().collect(Collectors.groupingBy(FanStopped::device));
    }
}
