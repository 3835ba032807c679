package io.belfry.node.topics;

import static io.belfry.testkit.storage.StorageCluster.failureOf;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Registration;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.testkit.storage.StorageCluster;
import io.belfry.topic.internal.PushedTopics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One member's topics, through the Java service. */
@Execution(ExecutionMode.SAME_THREAD)
class TopicsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static StorageCluster cluster;
    private static TopicService topics;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = StorageCluster.up(folder, 1);
        topics = cluster.topics(1);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aTopicHasTheFourSettingsItWasCreatedWithAndKeepsThemThroughAnUpdate() {
        join(topics.create("four", 8192, 2048, Duration.ofSeconds(5), HOUR));
        join(topics.create("four", Map.of("OpaqueData", "me")));

        TopicView meta = join(topics.meta("four"));
        assertThat(List.of(meta.maxPartSize(), meta.maxEntrySize(), meta.visibilityTimeout(), meta.retentionPeriod()))
                .isEqualTo(List.of(8192, 2048, Duration.ofSeconds(5), HOUR));
        assertThat(meta.attributes()).containsEntry("OpaqueData", "me");
        assertThat(join(topics.update("four", Map.of("VisibilityTimeout", ""))).visibilityTimeout())
                .hasSeconds(30);
    }

    @Test
    void aMessageComesBackAsItWasPushed() {
        String topic = topic();
        Message message = Message.of(
                " é\r\n\t<&> 🔔 ",
                Map.of("n", MessageAttribute.of("Number.int", "-1e3"), "b", MessageAttribute.of("Binary", new byte[] {
                    0, -1
                })));

        String id = join(topics.push(topic, message));

        assertThat(join(topics.list(topic, 10))).singleElement().satisfies(entry -> {
            assertThat(entry.message()).isEqualTo(message);
            assertThat(entry.id()).isEqualTo(id);
            assertThat(UUID.fromString(id).version()).isEqualTo(4);
            assertThat(entry.receives()).isEqualTo(1);
        });
    }

    @Test
    void aHeldLastMessageIsLeasedAndNotVisible() {
        String topic = topic("a");

        join(topics.list(topic, 1));

        assertThat(join(topics.meta(topic)))
                .extracting(TopicView::visible, TopicView::leased)
                .containsExactly(0L, 1L);
        assertThat(join(topics.list(topic, 1))).isEmpty();
    }

    @Test
    void anOutdatedMarkerIsNoErrorAndLeavesTheMessageWithItsNewHolder() {
        String topic = topic("a");
        Entry ofA = join(topics.list(topic, 1, ListOptions.defaults().withVisibilityTimeout(Duration.ofMillis(50))))
                .get(0);
        Entry ofB = join(topics.list(topic, 1, ListOptions.defaults().withWaitTime(Duration.ofSeconds(20))))
                .get(0);

        assertThat(join(topics.trim(topic, ofA.marker()))).isFalse();
        assertThat(failureOf(topics.changeVisibility(topic, ofA.marker(), HOUR)).reason())
                .isEqualTo(Reason.NOT_LEASED);

        assertThat(ofB.receives()).isEqualTo(2);
        assertThat(ofB.firstReceived()).isEqualTo(ofA.firstReceived());
        assertThat(join(topics.meta(topic)).leased()).isEqualTo(1);
        assertThat(join(topics.trim(topic, ofB.marker()))).isTrue();
    }

    @Test
    void aRangeRemovesOnlyWhatItsReceiveStillHolds() {
        String topic = topic("a", "b", "c", "d");
        List<Entry> mine = join(topics.list(topic, 3));
        join(topics.changeVisibility(topic, mine.get(1).marker(), Duration.ZERO));
        List<Entry> theirs = join(topics.list(topic, 10));

        assertThat(failureOf(topics.trim(
                                topic, mine.get(2).marker(), mine.get(0).marker()))
                        .reason())
                .isEqualTo(Reason.INVALID_MARKER);
        assertThat(failureOf(topics.trim(
                                topic, mine.get(0).marker(), theirs.get(1).marker()))
                        .reason())
                .isEqualTo(Reason.INVALID_MARKER);
        assertThat(join(topics.trim(topic, mine.get(0).marker(), mine.get(2).marker())))
                .isEqualTo(2);

        assertThat(bodies(topics.peek(topic, 10))).containsExactly("b", "d");
    }

    @Test
    void aMarkerWithAnyCharacterChangedOrOfAnotherTopicOrOfAPeekDeletesNothing() {
        String topic = topic("a");
        String other = topic("b");
        String marker = join(topics.list(topic, 1)).get(0).marker();
        List<String> wrong = new ArrayList<>(List.of(
                "",
                "x".repeat(5000),
                marker + "A",
                join(topics.list(other, 1)).get(0).marker(),
                join(topics.peek(topic, 1)).get(0).marker()));
        for (int at = 0; at < marker.length(); at++) {
            wrong.add(marker.substring(0, at) + (marker.charAt(at) == 'B' ? 'C' : 'B') + marker.substring(at + 1));
        }

        assertThat(topics.trimEach(topic, wrong))
                .allMatch(stage -> failureOf(stage).reason() == Reason.INVALID_MARKER);
        assertThat(join(topics.meta(topic)).leased()).isEqualTo(1);
        assertThat(join(topics.trimEach(topic, List.of("forged", marker)).get(1)))
                .isTrue();
    }

    @Test
    void aMarkerOfADeletedTopicDeletesNothingInItsNamesake() {
        String topic = topic("old");
        String marker = join(topics.list(topic, 1)).get(0).marker();
        join(topics.delete(topic));
        join(topics.create(topic, Map.of()));
        join(topics.push(topic, Message.of("new")));
        join(topics.list(topic, 1));

        assertThat(join(topics.trim(topic, marker))).isFalse();
        assertThat(bodies(topics.peek(topic, 10))).containsExactly("new");
    }

    @Test
    void aListCanStartAtAMarker() {
        String topic = topic("a", "b", "c", "d");

        assertThat(bodies(
                        topics.list(topic, 1, join(topics.peek(topic, 4)).get(2).marker())))
                .containsExactly("c");
        assertThat(bodies(topics.list(topic, 10))).containsExactly("a", "b", "d");
    }

    @Test
    void waitingListsAreServedInTurnAndACancelledOneTakesNothing() {
        String topic = topic();
        ListOptions patient = ListOptions.defaults().withWaitTime(Duration.ofSeconds(20));
        topics.list(topic, 1, patient).toCompletableFuture().cancel(false);
        var first = topics.list(topic, 1, patient);
        var second = topics.list(topic, 1, patient);

        join(topics.push(topic, Message.of("a")));
        assertThat(bodies(first)).containsExactly("a");
        join(topics.push(topic, Message.of("b")));
        assertThat(bodies(second)).containsExactly("b");
    }

    @Test
    void aWaitEndsEmptyAtItsTimeAndFailsWhenTheTopicIsDeleted() {
        String topic = topic();
        var waiting = topics.list(topic, 1, ListOptions.defaults().withWaitTime(Duration.ofSeconds(20)));

        assertThat(join(topics.list(topic, 1, ListOptions.defaults().withWaitTime(Duration.ofMillis(50)))))
                .isEmpty();
        join(topics.delete(topic));

        assertThat(failureOf(waiting).reason()).isEqualTo(Reason.NO_SUCH_TOPIC);
    }

    @Test
    void atItsQuotaATopicDropsItsOldestOrRejects() {
        String dropping = topic(Map.of("QuotaBytes", "1024", "QuotaMode", "drop-oldest"));
        String rejecting = topic(Map.of("QuotaBytes", "1024", "QuotaMode", "reject"));
        List<Message> three = Stream.of("a", "b", "c")
                .map(letter -> Message.of(letter.repeat(400)))
                .toList();

        join(topics.push(dropping, three));
        assertThat(failureOf(topics.push(rejecting, three)).reason()).isEqualTo(Reason.FULL);
        join(topics.push(rejecting, three.subList(0, 2)));

        assertThat(bodies(topics.peek(dropping, 10))).containsExactly("b".repeat(400), "c".repeat(400));
        assertThat(join(topics.meta(dropping)).droppedByReason()).containsEntry("quota", 1L);
        assertThat(join(topics.meta(rejecting)))
                .extracting(TopicView::pushed, TopicView::rejected)
                .containsExactly(2L, 3L);
    }

    @Test
    void anEntryReceivedTooOftenMovesWithItsIdOrStaysWhileThereIsNoDeadLetterTopic() {
        String letters = topic();
        String topic = topic(Map.of(
                "DeadLetterTopic",
                "arn:aws:sns:us-east-1:000000000000:" + letters,
                "MaxReceiveCount",
                "2",
                "VisibilityTimeout",
                "0"));
        String id = join(topics.push(topic, Message.of("poison")));
        join(topics.delete(letters));

        assertThat(IntStream.range(0, 3).mapToObj(i -> join(topics.list(topic, 1))))
                .allMatch(entries -> entries.size() == 1);
        assertThat(join(topics.meta(topic)).problems())
                .singleElement()
                .asString()
                .contains(letters);
        join(topics.create(letters, Map.of()));

        assertThat(join(topics.list(topic, 1))).isEmpty();
        assertThat(join(topics.list(letters, 1))).map(Entry::id).containsExactly(id);
        assertThat(join(topics.meta(topic)).deadLettered()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "VisibilityTimeout, 43201, 0 to 43200",
        "VisibilityTimeout, -1, 0 to 43200",
        "MessageRetentionPeriod, 59, 60 to 1209600",
        "MaximumMessageSize, 1 MiB, 1024 to 1048576",
        "QuotaMode, drop, drop-oldest or reject",
        "DeadLetterTopic, nowhere, Create it first",
        "DeadLetterTopic, wrong, its own",
        "visibilitytimeout, 5, VisibilityTimeout",
        "push-endpoint, http://127.0.0.1:1, belfry-push-http"
    })
    void aWrongAttributeIsNamedAndCreatesNothing(String name, String value, String words) {
        assertThat(failureOf(topics.create("wrong", Map.of(name, value)))).hasMessageContaining(words);
        assertThat(failureOf(topics.meta("wrong")).reason()).isEqualTo(Reason.NO_SUCH_TOPIC);
    }

    @Test
    void attributesAreTakenAsPeopleTypeAndPasteThem() {
        String dead = topic(Map.of());
        String topic = topic(
                Map.of("QuotaMode", " Drop_Oldest", "DeadLetterTopic", "https://localhost/000000000000/" + dead + "/"));

        assertThat(join(topics.meta(topic)).attributes())
                .containsEntry("QuotaMode", "drop-oldest")
                .containsEntry("DeadLetterTopic", dead);
    }

    @Test
    void aBatchWithOneBadMessagePushesNone() {
        String topic = topic(Map.of("MaximumMessageSize", "1024"));
        Map<Message, Reason> bad = Map.of(
                Message.of(""), Reason.INVALID,
                Message.of("bell\u0007"), Reason.INVALID,
                Message.of("half \uD83D"), Reason.INVALID,
                Message.of("\uFFFF"), Reason.INVALID,
                Message.of("a", Map.of("a b", MessageAttribute.of("String", "c"))), Reason.INVALID,
                Message.of("a", Map.of("n", MessageAttribute.of("Number", "one"))), Reason.INVALID,
                Message.of("é".repeat(513)), Reason.TOO_LARGE,
                Message.of("a".repeat(1020), Map.of("n", MessageAttribute.of("String", "c"))), Reason.TOO_LARGE,
                Message.of("a".repeat(5 << 20)), Reason.TOO_LARGE);

        bad.forEach((message, reason) -> assertThat(failureOf(topics.push(topic, List.of(Message.of("good"), message)))
                        .reason())
                .isEqualTo(reason));

        assertThat(join(topics.meta(topic)).pushed()).isZero();
        assertThat(join(topics.push(topic, Message.of("a".repeat(1024))))).isNotEmpty();
    }

    @Test
    void namesAndNumbersOutOfRangeAreRefused() {
        String topic = topic("a");
        ListOptions options = ListOptions.defaults();

        assertThat(List.<CompletionStage<?>>of(
                        topics.create("a b", Map.of()),
                        topics.create("é", Map.of()),
                        topics.create("a".repeat(81), Map.of()),
                        topics.list(topic, 0),
                        topics.list(topic, 1001),
                        topics.list(topic, 1, options.withWaitTime(Duration.ofSeconds(21))),
                        topics.list(topic, 1, options.withVisibilityTimeout(Duration.ofSeconds(-1))),
                        topics.push(topic, List.of()),
                        topics.bind(topic, "a*b", NotificationFilter.any()),
                        topics.bind(
                                topic,
                                "a",
                                NotificationFilter.builder().eventType("(").build())))
                .allMatch(stage -> failureOf(stage).reason() == Reason.INVALID);
        assertThat(join(topics.meta(topic)).visible()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "amqp://me:s3cret@host:5672/v, amqp://me@host:5672/v",
        "amqp://me:s3@cr:et@host, amqp://me@host",
        "amqp://me@corp:s3cret@host/v, amqp://me@corp@host/v",
        "http://host:80/in?to=ops@corp, http://host:80/in?to=ops@corp",
        "http://host:80/a, http://host:80/a"
    })
    void onlyThePusherSeesAnEndpointsPassword(String endpoint, String shown) {
        try (Registration drain = cluster.pushed(1).attach(new Lenient())) {
            String topic = topic(Map.of("push-endpoint", endpoint, "password", "s3cret"));

            TopicView view = join(topics.meta(topic));
            assertThat(view.attributes()).containsEntry("push-endpoint", shown);
            assertThat(view.toString()).doesNotContain("s3");
            assertThat(assigned(topic).attributes()).isEqualTo(Map.of("push-endpoint", endpoint, "password", "s3cret"));
        }
    }

    @Test
    void aPushedTopicHasAProblemOnAMemberThatCannotPush() {
        String topic;
        try (Registration drain = cluster.pushed(1).attach(new Lenient())) {
            topic = topic(Map.of("push-endpoint", "http://host/a"));
            assertThat(join(topics.meta(topic)).problems()).isEmpty();
        }

        assertThat(join(topics.meta(topic)).problems())
                .singleElement()
                .asString()
                .contains("cannot push");
    }

    @Test
    void aPusherReadsWithoutALeaseAndWhatItGivesUpIsCounted() {
        PushedTopics pushed = cluster.pushed(1);
        try (Registration drain = pushed.attach(new Lenient())) {
            String name = topic("a", "b", "c");
            join(topics.update(name, Map.of("push-endpoint", "http://127.0.0.1:1")));
            PushedTopics.Topic topic = assigned(name);

            assertThat(pushed.read(topic, new PushedTopics.Query(0, 1, Set.of(), 10, 1000))
                            .entries())
                    .map(entry -> entry.message().body())
                    .containsExactly("b", "c");
            join(pushed.confirm(topic, List.of(1L)));
            join(pushed.giveUp(topic, List.of(2L), PushedTopics.Surrender.MAX_RETRIES));
            join(pushed.report(topic, PushedTopics.State.RETRYING, "refused"));

            TopicView view = join(topics.meta(name));
            assertThat(List.of(view.deleted(), view.droppedByReason().get("max_retries"), view.visible()))
                    .containsOnly(1L);
            assertThat(view.pusher().orElseThrow().lastError()).contains("refused");
            assertThat(failureOf(topics.list(name, 1))).hasMessageContaining("push-endpoint");
        }
    }

    @Test
    void byDefaultAFullTopicRejectsAndWarnsBeforehand() {
        String name = topic(Map.of("QuotaBytes", "4096"));
        Message message = Message.of("x".repeat(255));

        IntStream.range(0, 10).forEach(n -> join(topics.push(name, message)));
        assertThat(join(topics.meta(name)).problems()).isEmpty();
        IntStream.range(0, 3).forEach(n -> join(topics.push(name, message)));

        assertThat(join(topics.meta(name)).problems())
                .singleElement()
                .asString()
                .contains("95% of its quota");
        assertThat(failureOf(topics.push(name, message)).reason()).isEqualTo(Reason.FULL);
        assertThat(bodies(topics.list(name, 100))).hasSize(13);
    }

    private static final class Lenient implements PushedTopics.Drain {
        @Override
        public void check(Map<String, String> attributes) {}

        @Override
        public void check(Map<String, String> attributes, List<Message> messages) {}

        @Override
        public void wake() {}
    }

    private static PushedTopics.Topic assigned(String name) {
        return cluster.pushed(1).assigned().stream()
                .filter(topic -> topic.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static String topic(String... bodies) {
        String name = topic(Map.of());
        Stream.of(bodies).forEach(body -> join(topics.push(name, Message.of(body))));
        return name;
    }

    private static String topic(Map<String, String> attributes) {
        return join(topics.create("t" + NAMES.incrementAndGet(), attributes)).name();
    }

    static List<String> bodies(CompletionStage<List<Entry>> entries) {
        return join(entries).stream().map(entry -> entry.message().body()).toList();
    }
}
