package io.belfry.topic.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.LeaderTime;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.segment.MessageCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the FIFO to {@link TopicModel} under seeded commands, time, changes of leader, snapshots and restarts. */
class TopicPropertyTest {
    private static final int SEEDS = 40;
    private static final int STEPS = 400;

    @TempDir
    Path folder;

    private Random random;
    private CommandJournal journal;
    private TopicModel work;
    private TopicModel letters;
    private List<List<EntryMark>> receives;
    private LeaderTime stamp;
    private long now;

    @Test
    void itDoesWhatTheModelDoesAndItsAccountBalances() throws IOException {
        Set<Total> seen = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            try (CommandJournal opened = open(seed)) {
                for (int step = 0; step < STEPS; step++) {
                    step();
                    compare("work", work);
                    compare("letters", letters);
                }
                seen.addAll(work.totals.keySet());

                pass(1_000_000);
                pass(1_000_000);
                assertThat(journal.parts()).isEmptyDirectory();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed.", e);
            }
        }
        assertThat(seen).contains(Total.DELETED, Total.EXPIRED, Total.DROPPED_QUOTA, Total.DEAD_LETTERED);
    }

    @Test
    void oneHeldEntryInEachPartCannotKeepMoreThanTwiceTheQuotaOnTheDisk() throws IOException {
        try (CommandJournal opened = open(0)) {
            define("pinned", "drop-oldest", 8192, "");
            for (int i = 0; i < 50; i++) {
                journal.apply(
                        stamp,
                        new Push(
                                "pinned",
                                0,
                                List.of(
                                        MessageCodec.encode(Message.of("held")),
                                        MessageCodec.encode(Message.of("x".repeat(3990))))));
                EntryMark large = Receive.leasedIn(
                                journal.apply(stamp, new Receive("pinned", 2, EntryMark.START, 1000)))
                        .get(1)
                        .mark();
                journal.apply(
                        stamp,
                        new EntryCommands.Trim("pinned", List.of(new EntryCommands.Span(large, large.position()))));
            }

            assertThat(journal.machine().bytes()).isBetween(8192L, 2L * (8192 + 4096));
        }
    }

    private CommandJournal open(int seed) throws IOException {
        random = new Random(seed);
        journal = new CommandJournal(folder);
        receives = new ArrayList<>();
        stamp = new LeaderTime(1, 0, 0);
        now = 0;
        letters = new TopicModel(define("letters", seed % 3 == 0 ? "reject" : "drop-oldest", 6000, ""), null);
        work = new TopicModel(define("work", seed % 2 == 0 ? "reject" : "drop-oldest", 12_000, "letters"), letters);
        return journal;
    }

    private TopicSettings define(String name, String mode, int quota, String deadLetters) throws IOException {
        TopicSettings settings = TopicSettings.of(Map.of(
                "MaximumPartSize", "4096",
                "MaximumMessageSize", "4096",
                "VisibilityTimeout", "5",
                "MessageRetentionPeriod", "60",
                "MaxReceiveCount", "3",
                "QuotaBytes", Integer.toString(quota),
                "QuotaMode", mode,
                "DeadLetterTopic", deadLetters));
        journal.apply(stamp, new DefinitionCommands.Define(name, 0, 0, random.nextLong(), new byte[] {1}, settings));
        return settings;
    }

    private void step() throws IOException {
        int kind = random.nextInt(100);
        if (kind < 25) {
            push();
        } else if (kind < 50) {
            receive();
        } else if (kind < 75 && !receives.isEmpty()) {
            useMarks(receives.get(Math.max(0, receives.size() - 1 - random.nextInt(6))));
        } else if (kind < 90) {
            pass(random.nextInt(8) == 0 ? random.nextInt(50_000) : random.nextInt(4000));
        } else if (kind < 92) {
            stamp = new LeaderTime(stamp.run() + 1, random.nextInt(), random.nextInt());
            pass(0);
        } else if (kind < 93) {
            assertThat(journal.apply(stamp, new EntryCommands.Purge("work")))
                    .containsExactly(work.removeAll(item -> true, Total.DELETED));
        } else if (kind < 97) {
            journal.snapshot();
        } else {
            byte[] before = journal.image();
            journal.restart();
            assertThat(journal.image()).isEqualTo(before);
        }
    }

    private void push() {
        List<String> bodies = Stream.generate(() -> random.nextInt() + "x".repeat(random.nextInt(500)))
                .limit(1 + random.nextInt(8))
                .toList();
        Push push = new Push(
                "work",
                0,
                bodies.stream().map(Message::of).map(MessageCodec::encode).toList());
        assertThat(succeeds(push)).isEqualTo(work.push(bodies, now));
    }

    private void receive() throws IOException {
        int max = 1 + random.nextInt(6);
        long millis = List.of(-1, -1, 0, 700).get(random.nextInt(4));
        EntryMark start = work.items.isEmpty() || random.nextInt(5) > 0
                ? EntryMark.START
                : new EntryMark(2, work.items.get(random.nextInt(work.items.size())).position, 0);
        List<EntryMark> marks = Receive.leasedIn(journal.apply(stamp, new Receive("work", max, start, millis))).stream()
                .map(Receive.Leased::mark)
                .toList();
        assertThat(marks)
                .map(EntryMark::position)
                .isEqualTo(work.receive(max, start.position(), millis < 0 ? 5000 : millis, now));
        if (!marks.isEmpty()) {
            receives.add(marks);
        }
    }

    private void useMarks(List<EntryMark> marks) throws IOException {
        int first = random.nextInt(marks.size());
        EntryMark start = marks.get(first);
        if (random.nextInt(3) == 0) {
            long millis = random.nextInt(2) * 9000L;
            assertThat(succeeds(new EntryCommands.Extend("work", start, millis)))
                    .isEqualTo(work.extend(start, millis, now));
        } else {
            long last = marks.get(first + random.nextInt(marks.size() - first)).position();
            assertThat(journal.apply(
                            stamp, new EntryCommands.Trim("work", List.of(new EntryCommands.Span(start, last)))))
                    .containsExactly(work.trim(start, last));
        }
    }

    /** The wall clock jumps about meanwhile, which must not matter. */
    private void pass(long millis) throws IOException {
        now += millis;
        stamp = new LeaderTime(stamp.run(), stamp.monotonicMillis() + millis, random.nextLong(Long.MAX_VALUE));
        journal.apply(stamp, new DefinitionCommands.Tick());
        letters.advance(now);
        work.advance(now);
    }

    private boolean succeeds(TopicCommand command) {
        Throwable failure = catchThrowable(() -> journal.apply(stamp, command));
        assertThat(failure == null || failure instanceof QueueException)
                .as("%s", failure)
                .isTrue();
        return failure == null;
    }

    private void compare(String name, TopicModel model) throws IOException {
        Topic topic = journal.machine().look(state -> state.require(name));
        Backlog consumer = topic.defaultConsumer().backlog();
        List<Object> found = new ArrayList<>();
        for (long position = consumer.from(0); position != Backlog.NONE; position = consumer.from(position + 1)) {
            found.add(List.of(
                    position,
                    consumer.isLeased(position),
                    topic.log().readIntact(position).message().body()));
        }
        assertThat(found)
                .isEqualTo(model.items.stream()
                        .map(item -> List.of(item.position, item.isLeased(), item.body))
                        .toList());
        assertThat(consumer.bytes()).isEqualTo(model.bytes());
        model.totals.forEach((total, count) -> assertThat(
                        topic.total(total) + topic.defaultConsumer().total(total))
                .isEqualTo(count));
        assertThat(topic.total(Total.PUSHED))
                .isEqualTo(consumer.visible()
                        + consumer.leased()
                        + Stream.of(Total.DELETED, Total.EXPIRED, Total.DROPPED_QUOTA, Total.DEAD_LETTERED)
                                .mapToLong(topic.defaultConsumer()::total)
                                .sum());
    }
}
