package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithCluster(simulated = true)
class NamedConsumersTest {
    private static final ConsumerOptions FROM_START = ConsumerOptions.defaults().withStart(StartPoint.start());

    record Reading(String meter, int number) {}

    private TestCluster cluster;
    private TopicService topics;

    @BeforeEach
    void create(TestCluster given) {
        cluster = given;
        topics = cluster.node(1).topics();
        cluster.await(topics.create("usage", Map.of()));
    }

    @Test
    void eachConsumerHasItsOwnPositionAndAnEntryLeavesWithTheLast() {
        push("a");
        create("late", ConsumerOptions.defaults());
        create("audit", FROM_START);
        push("b");

        assertThat(take("usage")).containsExactly("a", "b");
        assertThat(take("late")).containsExactly("b");
        assertThat(read(StartPoint.start())).containsExactly("a", "b");
        assertThat(take("audit")).containsExactly("a", "b");
        assertThat(read(StartPoint.start())).isEmpty();
        assertThat(cluster.await(topics.seek("audit", StartPoint.start())).lag())
                .isZero();
    }

    @Test
    void aFilterSeesEventsJsonBodiesAndAttributes() {
        create(
                "major",
                FROM_START.withFilter(NotificationFilter.builder()
                        .payload("severity", "major")
                        .build()));
        create(
                "north",
                FROM_START.withFilter(
                        NotificationFilter.builder().metadata("site", "north").build()));
        cluster.await(topics.bind("usage", "alarm", NotificationFilter.any()));

        push(
                "{\"severity\":\"major\"}",
                "{\"severity\":\"minor\"}",
                "major",
                "[1]",
                "{\"event_type\":\"*\",\"payload\":{}}");
        cluster.await(topics.push("usage", Message.of("text", Map.of("site", MessageAttribute.of("String", "north")))));
        cluster.await(cluster.node(2)
                .broker()
                .publish(
                        JsonNotification.of("alarm", Map.of("severity", "major")),
                        MessageProperties.builder()
                                .guarantee(Guarantee.AT_LEAST_ONCE)
                                .build()));

        assertThat(cluster.await(topics.consumer("major")).visible()).isEqualTo(2);
        assertThat(take("major")).allMatch(body -> body.contains("\"severity\":\"major\""));
        assertThat(take("north")).containsExactly("text");
        push("[" + "{\"a\":1},".repeat(100_000) + "{}]");
        assertThat(take("north")).as("too dense to be judged").hasSize(1);
    }

    @Test
    void whatWasTakenCanBeReadAgainFromATimeUntilTheReplayPeriodEnds() {
        cluster.await(topics.update("usage", Map.of(TopicAttributes.REPLAY_PERIOD, "60")));
        push("a");
        cluster.pass(Duration.ofSeconds(30));
        push("b", "c");
        Instant time = cluster.await(topics.peek("usage", 2)).get(1).pushed();
        take("usage");

        cluster.await(topics.seek("usage", StartPoint.at(time)));
        assertThat(take("usage")).containsExactly("b", "c");
        assertThat(read(StartPoint.at(time.plusSeconds(1)))).isEmpty();
        assertThat(read(StartPoint.at(Instant.MIN))).containsExactly("a", "b", "c");
        cluster.pass(Duration.ofSeconds(35));

        Page page = cluster.await(topics.read("usage", StartPoint.at(time.minusSeconds(40)), 10, Duration.ZERO));
        assertThat(page.followsGap()).isTrue();
        assertThat(page.entries()).map(entry -> entry.message().body()).containsExactly("b", "c");
        assertThat(cluster.await(topics.meta("usage")).expired()).isZero();
    }

    @Test
    void aReaderAtTheEndWaitsAndKeepsUpWithAConsumerOnAnyMember() {
        topics.consume("usage", Entry.class).to(entry -> {});
        String end = cluster.await(topics.read("usage", StartPoint.end(), 0, Duration.ZERO))
                .marker();
        var waiting = cluster.node(2).topics().read("usage", StartPoint.after(end), 10, Duration.ofSeconds(20));
        push("a");
        Page first = cluster.await(waiting);
        push("b");
        cluster.settle();

        assertThat(first.entries()).map(entry -> entry.message().body()).containsExactly("a");
        assertThat(read(StartPoint.after(first.marker()))).containsExactly("b");
        cluster.pass(Duration.ofSeconds(3));
        assertThat(cluster.await(topics.read("usage", StartPoint.after(first.marker()), 10, Duration.ZERO))
                        .followsGap())
                .isTrue();
        assertRefused(topics.trim("usage", first.entries().get(0).marker()), Reason.INVALID_MARKER, "not a marker");
    }

    @Test
    void aFullTopicNamesTheConsumerThatHoldsItAndOnlyThatLosesUnderDropOldest() {
        cluster.await(topics.update("usage", Map.of(TopicAttributes.QUOTA_BYTES, "1024")));
        create("billing", FROM_START);
        push("x".repeat(900));
        take("usage");

        assertRefused(
                topics.push("usage", Message.of("y".repeat(100))),
                Reason.FULL,
                "Its consumer billing holds it there, with a lag of 1");
        assertThat(cluster.await(topics.meta("usage")).problems())
                .singleElement()
                .asString()
                .contains("consumer billing");
        cluster.await(topics.update("usage", Map.of(TopicAttributes.QUOTA_MODE, "drop-oldest")));
        push("y".repeat(100));
        assertThat(cluster.await(topics.meta("usage")).consumers())
                .map(ConsumerView::dropped)
                .containsExactly(1L, 0L);
    }

    @Test
    void deadLettersAreEachConsumersOwnAndKeepTheirKey() {
        cluster.await(topics.create("failed", Map.of()));
        create(
                "picky",
                FROM_START.withAttributes(
                        Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "failed", TopicAttributes.MAX_RECEIVE_COUNT, "1")));
        cluster.await(topics.push("usage", Message.of("a").withKey("k")));

        cluster.await(topics.changeVisibility(
                "picky", cluster.await(topics.list("picky", 1)).get(0).marker(), Duration.ZERO));

        assertThat(cluster.await(topics.peek("failed", 1)))
                .map(Entry::message)
                .containsExactly(Message.of("a").withKey("k"));
        assertThat(take("picky")).isEmpty();
        assertThat(take("usage")).containsExactly("a");
    }

    @Test
    void aTopicWithoutConsumersKeepsItsEntriesForTheFirst() {
        cluster.await(topics.update("usage", Map.of(TopicAttributes.DEFAULT_CONSUMER, "false")));
        push("a");
        cluster.pass(Duration.ofMinutes(1));

        assertRefused(topics.list("usage", 1), Reason.NO_SUCH_TOPIC, "no default consumer");
        create("first", ConsumerOptions.defaults());
        assertThat(take("first")).containsExactly("a");
        assertThat(cluster.await(topics.meta("usage")).bytes()).isZero();
    }

    @Test
    void aMistakeIsRefusedAndChangesNothing() {
        cluster.await(topics.create("other", Map.of()));
        create("audit", FROM_START);
        push("a");

        assertRefused(topics.create("audit", Map.of()), Reason.INVALID, "is a consumer of the topic usage");
        assertRefused(
                topics.createConsumer("other", "audit", FROM_START),
                Reason.INVALID,
                "is a consumer of the topic usage");
        assertRefused(topics.createConsumer("usage", "other", FROM_START), Reason.INVALID, "There is a topic other");
        assertRefused(
                topics.createConsumer("usage", "x", FROM_START.withAttributes(Map.of("QuotaBytes", "2000"))),
                Reason.INVALID,
                "no attribute QuotaBytes");
        assertRefused(
                topics.createConsumer("usage", "x", FROM_START.withAttributes(Map.of("DeadLetterTopic", "usage"))),
                Reason.INVALID,
                "its own dead-letter topic");
        assertRefused(
                topics.update("usage", Map.of("Filter", "{\"event_type\":\"a\"}")),
                Reason.INVALID,
                "no attribute Filter");
        assertRefused(
                topics.update("usage", Map.of(TopicAttributes.DEFAULT_CONSUMER, "false")),
                Reason.INVALID,
                "has yet to take");
        assertRefused(topics.push("audit", Message.of("b")), Reason.NO_SUCH_TOPIC, "a consumer of the topic usage");
        assertRefused(topics.push("usage", Message.of("b").withKey("")), Reason.INVALID, "must not be empty");
        assertThat(cluster.await(topics.meta("usage")).consumers())
                .map(ConsumerView::lag)
                .containsExactly(1L, 1L);
    }

    @Test
    void aRepeatedPushIsOneEntryForFiveMinutesAlsoUnderANewLeader() {
        Message message = Message.of("a").withDeduplicationId("order-7");
        String id = cluster.await(topics.push("usage", message));
        take("usage");
        TestNode leader = cluster.leader();
        leader.crash();
        leader.start();
        topics = cluster.node(1).topics();
        cluster.pass(Duration.ofMinutes(4));

        assertThat(cluster.await(topics.push("usage", List.of(message, Message.of("b"), message))))
                .startsWith(id)
                .endsWith(id);
        assertThat(take("usage")).containsExactly("b");
        cluster.pass(Duration.ofMinutes(2));
        assertThat(cluster.await(topics.push("usage", message))).isNotEqualTo(id);
    }

    @Test
    void managedConsumersWorkOnKeysSideBySideAndAFailureHoldsUpOnlyItsKey() {

        List<Reading> handled = new ArrayList<>();
        AtomicBoolean broken = new AtomicBoolean(true);
        for (int number = 0; number < 20; number++) {
            for (String meter : List.of("bad", "good")) {
                cluster.await(topics.push("usage", meter, new Reading(meter, number)));
            }
        }
        for (int node = 1; node <= 2; node++) {
            cluster.node(node)
                    .topics()
                    .consume("usage", Reading.class)
                    .concurrency(8)
                    .to(reading -> {
                        if (reading.equals(new Reading("bad", 3)) && broken.get()) {
                            throw new IllegalStateException("planted");
                        }
                        handled.add(reading);
                    });
        }
        cluster.pass(Duration.ofSeconds(10));
        assertThat(handled).hasSize(23);

        broken.set(false);
        cluster.pass(Duration.ofSeconds(20));
        for (String meter : List.of("bad", "good")) {
            assertThat(handled)
                    .filteredOn(reading -> reading.meter().equals(meter))
                    .map(Reading::number)
                    .isEqualTo(IntStream.range(0, 20).boxed().toList());
        }
    }

    @Test
    void whatIsPushedRightAfterADeclarationReachesEveryDeclaredConsumer() {
        List<String> heard = new ArrayList<>();
        var unused = topics.declare("fresh", Map.of(TopicAttributes.DEFAULT_CONSUMER, "false"));
        for (String name : List.of("one", "two")) {
            var unusedToo = topics.declareConsumer("fresh", name, ConsumerOptions.defaults());
            topics.consume(name, Entry.class)
                    .to(entry -> heard.add(name + entry.message().body()));
        }
        cluster.await(topics.push("fresh", Message.of("!")));
        cluster.pass(Duration.ofSeconds(2));

        assertThat(heard).containsExactlyInAnyOrder("one!", "two!");
        assertThat(cluster.node(1).problems()).isEmpty();
    }

    private void create(String name, ConsumerOptions options) {
        cluster.await(topics.createConsumer("usage", name, options));
    }

    private void push(String... bodies) {
        cluster.await(topics.push("usage", Stream.of(bodies).map(Message::of).toList()));
    }

    private List<String> take(String consumer) {
        List<Entry> entries = cluster.await(topics.list(consumer, 100));
        entries.forEach(entry ->
                assertThat(cluster.await(topics.trim(consumer, entry.marker()))).isTrue());
        return entries.stream().map(entry -> entry.message().body()).toList();
    }

    private List<String> read(StartPoint from) {
        return cluster.await(topics.read("usage", from, 100, Duration.ZERO)).entries().stream()
                .map(entry -> entry.message().body())
                .toList();
    }

    private void assertRefused(CompletionStage<?> call, Reason reason, String words) {
        assertThatThrownBy(() -> cluster.await(call))
                .cause()
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        QueueException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }
}
