package io.belfry.itests;

import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** A backlog of eight times a node's heap. */
@ExtendWith(SharedNodes.class)
@Tag("long")
class BacklogIT {
    private static final int MESSAGE_BYTES = 64 << 10;
    private static final int BATCHES = 3277;
    private static final long BACKLOG = 2L << 30;
    private static final long LITTLE = 64 << 20;

    @AfterEach
    void delete() {
        node(1).exec("belfry:topic-delete --force backlog");
    }

    @Test
    void twoGibibytesAreFilledSentToAWipedMemberAndDrainedAndTheirSpaceComesBack() throws IOException {
        long start = System.nanoTime();
        String arn;
        try (SnsClient sns = Aws.sns(node(1))) {
            arn = sns.createTopic(topic -> topic.name("backlog").attributes(Map.of("VisibilityTimeout", "3600")))
                    .topicArn();
        }
        AtomicInteger next = new AtomicInteger();
        onEachNode(node -> fill(node, arn, next));
        start = report("Filled", start);
        assertThat(QueueFailoverIT.topic(1, "backlog").required("bytes").asLong())
                .isGreaterThan(BACKLOG);

        KarafNode wiped = node(SharedNodes.leader() % 3 + 1);
        wiped.kill();
        Files.move(wiped.folder().resolve("belfry-data"), wiped.folder().resolve("wiped"));
        new ProcessBuilder("rm", "-r", wiped.folder().resolve("wiped").toString())
                .start()
                .onExit()
                .join();
        SharedNodes.boot(wiped.number());
        // A snapshot travels at 16 MiB a second at most, so this one takes longer than a start is given.
        eventually()
                .atMost(Duration.ofMinutes(15))
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .until(() -> SharedNodes.shard(wiped.number()).required("ready").asBoolean());
        SharedNodes.restart(wiped.number());
        start = report("Sent to a wiped member", start);
        for (KarafNode node : all()) {
            assertThat(diskBytes(node)).isBetween(BACKLOG, BACKLOG + BACKLOG / 2);
        }

        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        onEachNode(node -> drain(node, seen));
        report("Drained", start);

        assertThat(seen).hasSize(10 * BATCHES);
        eventually().ignoreExceptions().untilAsserted(() -> {
            for (KarafNode node : all()) {
                assertThat(diskBytes(node)).isLessThan(LITTLE);
            }
        });
    }

    private static void fill(KarafNode node, String arn, AtomicInteger next) {
        try (SnsClient sns = Aws.sns(node)) {
            for (int batch; (batch = next.getAndIncrement()) < BATCHES; ) {
                var entries = IntStream.range(10 * batch, 10 * batch + 10)
                        .mapToObj(n -> PublishBatchRequestEntry.builder()
                                .id("m" + n)
                                .message(body(n))
                                .build())
                        .toList();
                assertThat(sns.publishBatch(request -> request.topicArn(arn).publishBatchRequestEntries(entries))
                                .successful())
                        .hasSize(10);
            }
        }
    }

    private static void drain(KarafNode node, Set<Integer> seen) {
        try (SqsClient sqs = Aws.sqs(node)) {
            for (List<Message> messages = receive(sqs); !messages.isEmpty(); messages = receive(sqs)) {
                List<DeleteMessageBatchRequestEntry> entries = new ArrayList<>();
                for (Message message : messages) {
                    int n = Integer.parseInt(
                            message.body().substring(0, message.body().indexOf('-')));
                    assertThat(message.body().equals(body(n)) && seen.add(n))
                            .as("message %d, whole and once", n)
                            .isTrue();
                    entries.add(DeleteMessageBatchRequestEntry.builder()
                            .id("m" + n)
                            .receiptHandle(message.receiptHandle())
                            .build());
                }
                assertThat(sqs.deleteMessageBatch(
                                        request -> request.queueUrl("backlog").entries(entries))
                                .failed())
                        .isEmpty();
            }
        }
    }

    private static List<Message> receive(SqsClient sqs) {
        return sqs.receiveMessage(request -> request.queueUrl("backlog").maxNumberOfMessages(10))
                .messages();
    }

    private static String body(int n) {
        return n + "-" + Character.toString('a' + n % 26).repeat(MESSAGE_BYTES);
    }

    private static void onEachNode(Consumer<KarafNode> work) {
        all().stream()
                .map(node -> CompletableFuture.runAsync(() -> work.accept(node), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Counts a file once, however many links it has. */
    private static long diskBytes(KarafNode node) throws IOException {
        Map<Object, Long> sizes = new HashMap<>();
        try (Stream<Path> files = Files.walk(node.folder().resolve("belfry-data"))) {
            for (Path file : files.toList()) {
                sizes.put(Files.getAttribute(file, "fileKey"), Files.size(file));
            }
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long report(String step, long start) {
        long now = System.nanoTime();
        System.out.println(step + " in " + TimeUnit.NANOSECONDS.toSeconds(now - start) + " s");
        return now;
    }
}
