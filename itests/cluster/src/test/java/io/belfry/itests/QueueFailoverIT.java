package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** Topics on real nodes that die, while events are published and a bucket is written. */
@ExtendWith(SharedNodes.class)
@Tag("every-provider")
@Tag("ci")
class QueueFailoverIT {
    private static final long VISIBILITY = TimeUnit.SECONDS.toNanos(8);
    private static final Pattern JOB = Pattern.compile("\"payload\":\\{\"n\":(\\d+)}");
    private static final Pattern KEY = Pattern.compile("\"key\":\"(\\d+)\"");

    /** The lease began between the two times. */
    private record Receive(int job, long asked, long answered) {}

    private final List<Receive> receives = new CopyOnWriteArrayList<>();
    private final Map<Integer, Long> deleted = new ConcurrentHashMap<>();
    private final Set<Integer> processed = ConcurrentHashMap.newKeySet();
    private volatile boolean over;

    @BeforeEach
    void bind() {
        node(1).exec("belfry:topic-create --attribute VisibilityTimeout=8 jobs");
        node(1).exec("belfry:topic-bind jobs job");
        node(1).exec("belfry:topic-create records");
        node(1).exec("belfry:data-put config /inventory '{}'");
        node(1).exec("belfry:bucket-bind inventory records");
    }

    @AfterEach
    void delete() {
        over = true;
        SharedNodes.restart(1, 2, 3);
        node(1).exec("belfry:topic-delete --force jobs");
        node(1).exec("belfry:topic-delete --force records");
    }

    @Test
    void fourConsumersProcessEveryConfirmedEventThoughOneOfThemAndTheLeaderDie() {
        int leader = SharedNodes.leader();
        int follower = leader % 3 + 1;
        Repeating publishing = publish(follower);
        Repeating committing = commit(leader);
        publishing.awaitMore(5);
        List<Integer> abandoned;
        try (SqsClient dying = Aws.sqs(node(follower))) {
            abandoned = receive(dying).stream()
                    .map(message -> numberIn(JOB, message.body()))
                    .toList();
        }
        var consumers = Stream.of(1, 2, 3)
                .map(node -> CompletableFuture.runAsync(() -> consume(node), task -> new Thread(task).start()))
                .toList();
        eventually().until(() -> deleted.size() >= 20);

        node(leader).kill();
        publishing.awaitMore(30);
        List<Integer> confirmed = publishing.stop();

        eventually()
                .untilAsserted(
                        () -> assertThat(processed).containsAll(confirmed).containsAll(abandoned));
        eventually().until(() -> topic(follower, "jobs").required("bytes").asLong() == 0);
        over = true;
        consumers.forEach(CompletableFuture::join);
        assertThat(abandoned).isNotEmpty();
        assertThat(receives)
                .as("deleted ones that returned")
                .noneMatch(each -> each.asked() > deleted.getOrDefault(each.job(), Long.MAX_VALUE));
        receives.stream()
                .collect(Collectors.groupingBy(Receive::job))
                .values()
                .forEach(QueueFailoverIT::assertOneLeaseAtATime);
        assertStoredIfAndOnlyIfQueued(follower, committing.stop());
    }

    @Test
    void afterAllAreKilledTheConfirmedEventsAreThereOnceEachAndInOrder() {
        Repeating publishing = publish(2);
        Repeating committing = commit(3);
        publishing.awaitMore(40);
        committing.awaitMore(10);

        SharedNodes.killAll();
        List<Integer> confirmed = publishing.stop();
        List<Integer> committed = committing.stop();
        SharedNodes.restart(1, 2, 3);

        for (int node = 1; node <= 3; node++) {
            assertThat(numbersIn(node, "jobs", JOB))
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .containsAll(confirmed);
            assertStoredIfAndOnlyIfQueued(node, committed);
        }
    }

    private static Repeating publish(int node) {
        return new Repeating(node, n -> "belfry:publish --guarantee at-least-once job '{\"n\":" + n + "}'");
    }

    private static Repeating commit(int node) {
        return new Repeating(node, n -> "belfry:data-put config /inventory/" + n + " true");
    }

    private void consume(int node) {
        try (SqsClient sqs = Aws.sqs(node(node))) {
            while (!over && node(node).isRunning()) {
                try {
                    long asked = System.nanoTime();
                    for (Message message : receive(sqs)) {
                        int job = numberIn(JOB, message.body());
                        processed.add(job);
                        sqs.deleteMessage(request -> request.queueUrl("jobs").receiptHandle(message.receiptHandle()));
                        // Later, the handle may have been outdated, which deletes nothing and is no error.
                        long now = System.nanoTime();
                        if (now - asked < VISIBILITY) {
                            deleted.put(job, now);
                        }
                    }
                } catch (SdkException e) {
                    // Its node has died, or knows no leader.
                }
            }
        }
    }

    private List<Message> receive(SqsClient sqs) {
        long asked = System.nanoTime();
        List<Message> messages = sqs.receiveMessage(request ->
                        request.queueUrl("jobs").maxNumberOfMessages(3).waitTimeSeconds(1))
                .messages();
        long answered = System.nanoTime();
        messages.forEach(message -> receives.add(new Receive(numberIn(JOB, message.body()), asked, answered)));
        return messages;
    }

    private static void assertOneLeaseAtATime(List<Receive> ofOneJob) {
        for (int later = 1; later < ofOneJob.size(); later++) {
            Receive one = ofOneJob.get(later - 1);
            Receive other = ofOneJob.get(later);
            assertThat(Math.max(other.answered() - one.asked(), one.answered() - other.asked()))
                    .as("between the leases %s", ofOneJob)
                    .isGreaterThanOrEqualTo(VISIBILITY);
        }
    }

    private static void assertStoredIfAndOnlyIfQueued(int node, List<Integer> confirmed) {
        List<Integer> stored = node(node)
                .json("belfry:data-get config /inventory")
                .propertyStream()
                .map(object -> Integer.valueOf(object.getKey()))
                .sorted()
                .toList();
        assertThat(stored).isNotEmpty().containsAll(confirmed);
        assertThat(topic(node, "records").required("visible").asInt()).isEqualTo(stored.size());
        assertThat(numbersIn(node, "records", KEY))
                .isEqualTo(stored.stream().limit(1000).toList());
    }

    private static List<Integer> numbersIn(int node, String topic, Pattern where) {
        return node(node)
                .json("belfry:topic-peek --max 1000 --json " + topic)
                .valueStream()
                .map(entry -> numberIn(where, entry.required("body").asText()))
                .toList();
    }

    private static int numberIn(Pattern where, String body) {
        return Integer.parseInt(
                where.matcher(body).results().findFirst().orElseThrow().group(1));
    }

    static JsonNode topic(int node, String name) {
        return node(node).json("belfry:topics --json " + name).required(0);
    }
}
