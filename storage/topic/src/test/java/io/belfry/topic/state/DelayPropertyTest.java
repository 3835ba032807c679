package io.belfry.topic.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.queue.Message;
import io.belfry.log.internal.LeaderTime;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.segment.MessageCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No entry is listed before its delay has ended, and each is listed after, through snapshots and restarts. */
class DelayPropertyTest {
    @TempDir
    Path folder;

    private CommandJournal journal;
    private long now;

    @Test
    void eachEntryIsListedOnceItsTimeHasCome() throws IOException {
        for (int seed = 0; seed < 30; seed++) {
            int queueDelay = seed % 3 * 2;
            try (CommandJournal opened = open(Map.of("DelaySeconds", Integer.toString(queueDelay)))) {
                run(new Random(seed), 1000L * queueDelay);
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed + " failed.", e);
            }
        }
    }

    @Test
    void aDelayIsNoReceiveAndDoesNotFollowADeadLetter() throws IOException {
        try (CommandJournal opened = open(Map.of("MaxReceiveCount", "1", "DeadLetterTopic", "dead"))) {
            define("dead", Map.of());
            push(Message.of("m").withDelay(Duration.ofSeconds(100)));
            now = 100_000;

            assertThat(receive("work")).singleElement().satisfies(first -> {
                assertThat(first.receives()).isOne();
                assertThat(first.firstWallMillis()).isEqualTo(now);
            });
            now += 30_000;
            assertThat(receive("dead")).hasSize(1);
        }
    }

    @Test
    void whatCannotWaitOnItsOwnIsRefused() throws IOException {
        Message delayed = Message.of("m").withDelay(Duration.ofSeconds(1));
        try (CommandJournal opened = open(Map.of("push-endpoint", "http://127.0.0.1:1/"))) {
            assertThatThrownBy(() -> push(delayed)).hasMessageContaining("pushed in order");
            assertThatThrownBy(() -> push(delayed.withKey("k"))).hasMessageContaining("with a key");
            assertThat(consumer().backlog().isEmpty()).isTrue();
        }
    }

    private void run(Random random, long queueDelay) throws IOException {
        Map<Long, Long> dueAt = new TreeMap<>();
        long position = 0;
        for (int step = 0; step < 300; step++) {
            int kind = random.nextInt(20);
            if (kind < 4) {
                long delay = random.nextInt(4) * 1500L;
                push(Message.of("m").withDelay(Duration.ofMillis(delay)));
                dueAt.put(++position, now + delay);
            } else if (kind < 9) {
                push(kind < 6 ? Message.of("m") : Message.of("m").withKey("k" + kind));
                dueAt.put(++position, now + queueDelay);
            } else if (kind < 14) {
                now += random.nextInt(4) * 500L;
            } else if (kind == 14) {
                journal.snapshot();
            } else if (kind == 15) {
                byte[] before = journal.image();
                journal.restart();
                assertThat(journal.image()).isEqualTo(before);
            } else {
                List<Long> due = new ArrayList<>(dueAt.keySet());
                due.removeIf(each -> dueAt.get(each) > now);
                List<EntryMark> marks =
                        receive("work").stream().map(Receive.Leased::mark).toList();
                assertThat(marks).map(EntryMark::position).containsExactlyInAnyOrderElementsOf(due);
                dueAt.keySet().removeAll(due);
                assertThat(consumer().delayed()).isEqualTo(dueAt.size());
                assertThat(consumer().hidden()).isEqualTo(dueAt.size() + due.size());
                assertThat(consumer().visible()).isZero();
                apply(new EntryCommands.Trim(
                        "work",
                        marks.stream()
                                .map(mark -> new EntryCommands.Span(mark, mark.position()))
                                .toList()));
            }
        }
    }

    private CommandJournal open(Map<String, String> attributes) throws IOException {
        journal = new CommandJournal(folder);
        now = 0;
        define("work", attributes);
        return journal;
    }

    private void define(String topic, Map<String, String> attributes) throws IOException {
        apply(new DefinitionCommands.Define(
                topic, 0, 0, 1, new byte[] {1}, AttributeRules.merge(Map.of(), attributes)));
    }

    private void push(Message message) throws IOException {
        apply(new Push("work", 0, List.of(MessageCodec.encode(message))));
    }

    private List<Receive.Leased> receive(String consumer) throws IOException {
        return Receive.leasedIn(apply(new Receive(consumer, 1000, EntryMark.START, -1)));
    }

    private TopicConsumer consumer() {
        return journal.machine().look(state -> state.requireConsumer("work"));
    }

    private long[] apply(TopicCommand command) throws IOException {
        return journal.apply(new LeaderTime(1, now, now), command);
    }
}
