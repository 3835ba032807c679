package io.belfry.testkit.internal.workload;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.TestTopic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Leases entries and trims them. {@link #work} lets a few leases run out, so that some are always open. */
public final class TopicReader {
    private static final Duration LEASE = Duration.ofSeconds(6);
    private static final ListOptions OPTIONS = ListOptions.defaults().withVisibilityTimeout(LEASE);
    private static final List<TestTopic> WORKED =
            List.of(TestTopic.JOBS, TestTopic.ALARMS, TestTopic.CHANGES, TestTopic.LETTERS);
    private static final List<TestTopic> DRAINED =
            List.of(TestTopic.JOBS, TestTopic.ALARMS, TestTopic.CHANGES, TestTopic.LETTERS, TestTopic.VAULT);
    private static final Pattern REVISION = Pattern.compile("\"versionId\":\"([0-9]+)\"");
    private static final int ABANDON_ONE_IN = 25;

    private final TopicService topics;
    private final Journal journal;
    private final Random random;
    private int turn;

    public TopicReader(TopicService topics, Journal journal, Random random) {
        this.topics = topics;
        this.journal = journal;
        this.random = random;
    }

    static long messageOf(TestTopic topic, Entry entry, Journal journal) {
        OptionalLong message = topic.messageIn(entry.message().body());
        if (message.isEmpty()) {
            journal.note(new RunFact.Surprise(topic.word() + " gave a garbled entry: " + entry.message()));
        }
        return message.orElse(0);
    }

    public CompletionStage<?> work() {
        TestTopic topic = WORKED.get(turn++ % WORKED.size());
        return lease(topic, 20)
                .thenCompose(entries -> trim(
                        topic,
                        entries.stream()
                                .filter(entry -> random.nextInt(ABANDON_ONE_IN) > 0)
                                .toList()));
    }

    public CompletionStage<?> drain() {
        TestTopic topic = DRAINED.get(turn++ % DRAINED.size());
        return lease(topic, 200).thenCompose(entries -> trim(topic, entries));
    }

    private CompletionStage<List<Entry>> lease(TestTopic topic, int max) {
        long id = journal.begin(call -> new QueueFact.Lease(call, topic, LEASE.toNanos()));
        return Refusals.noted(journal, id, topics.list(topic.word(), max, OPTIONS), entries -> {
            entries.forEach(entry -> note(id, topic, entry));
            return new Fact.Done(id);
        });
    }

    private void note(long lease, TestTopic topic, Entry entry) {
        long message = messageOf(topic, entry, journal);
        Matcher revision = REVISION.matcher(entry.message().body());
        if (revision.find()) {
            journal.note(new DataFact.Recorded(Long.parseLong(revision.group(1)), message));
        }
        journal.note(new QueueFact.Got(lease, entry.id(), message, entry.receives()));
    }

    private CompletionStage<Void> trim(TestTopic topic, List<Entry> entries) {
        if (entries.isEmpty()) {
            return CompletableFuture.allOf();
        }
        List<Long> ids = new ArrayList<>();
        for (Entry entry : entries) {
            ids.add(journal.begin(id -> new QueueFact.Trim(id, topic, entry.id(), entry.receives())));
        }
        List<CompletionStage<Boolean>> stages = topics.trimEach(
                topic.word(), entries.stream().map(Entry::marker).toList());
        return CompletableFuture.allOf(IntStream.range(0, ids.size())
                .mapToObj(i -> Refusals.noted(
                                journal,
                                ids.get(i),
                                stages.get(i),
                                deleted -> new QueueFact.Trimmed(ids.get(i), deleted))
                        .toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new));
    }
}
