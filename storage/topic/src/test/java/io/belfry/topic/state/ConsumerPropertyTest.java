package io.belfry.topic.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.Message;
import io.belfry.log.internal.LeaderTime;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.StoredEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds consumers, filters, keys, seeks, replay and deduplication to plain lists, under seeded commands, snapshots and restarts. */
class ConsumerPropertyTest {
    private static final int SEEDS = 40;
    private static final int STEPS = 500;
    private static final long LEASE = 5000;
    private static final long REPLAY = 20_000;
    private static final List<String> NAMES = List.of("work", "all", "red");

    private record Item(long position, String key, boolean red, long pushed, int size) {}

    private static final class Copy {
        final Item item;
        long receive;
        long hiddenUntil = -1;

        Copy(Item item) {
            this.item = item;
        }
    }

    private static final class Reader {
        final List<Copy> copies = new ArrayList<>();
        final Map<String, Long> lastReceiveOfKey = new HashMap<>();
        final List<EntryMark> marks = new ArrayList<>();
    }

    @TempDir
    Path folder;

    private final Map<String, Reader> readers = new TreeMap<>();
    private final List<Item> items = new ArrayList<>();
    private final Map<String, Item> byDeduplicationId = new HashMap<>();
    private Random random;
    private CommandJournal journal;
    private long now;
    private long replay;

    @Test
    void eachConsumerDoesWhatItsListDoes() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            try (CommandJournal opened = open(seed)) {
                for (int step = 0; step < STEPS; step++) {
                    step(step);
                    compare();
                }
                for (String name : readers.keySet()) {
                    apply(new EntryCommands.Purge(name));
                }
                pass(1_000_000);
                assertThat(journal.parts()).isEmptyDirectory();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed.", e);
            }
        }
    }

    @Test
    void otherKeysPassOneThatIsStuckWhoseEntriesThenComeInOrder() throws IOException {
        try (CommandJournal opened = open(0, 1 << 20)) {
            for (int batch = 0; batch < 60; batch++) {
                apply(new Push(
                        "work",
                        0,
                        IntStream.range(0, 1000)
                                .mapToObj(
                                        i -> MessageCodec.encode(Message.of("m").withKey(i == 999 ? "free" : "stuck")))
                                .toList()));
            }
            EntryMark stuck = receive("work", 1).get(0);
            assertThat(drain()).hasSize(60).isSorted();
            assertThat(consumer("work").backlog().received()).isOne();

            journal.snapshot();
            journal.restart();
            apply(new EntryCommands.Extend("work", stuck, 0));
            assertThat(drain()).hasSize(60 * 999).isSorted();
        }
    }

    @Test
    void aFilterCatchesUpInStepsWhileEntriesCome() throws IOException {
        try (CommandJournal opened = open(0, 1 << 20)) {
            List<byte[]> batch = IntStream.range(0, 1000)
                    .mapToObj(i -> MessageCodec.encode(Message.of(body(i % 10 == 0))))
                    .toList();
            for (int i = 0; i < 20; i++) {
                apply(new Push("work", 0, batch));
            }
            apply(new ConsumerCommands.Define("red", "work", 0, List.of(EntryMark.START), attributesOf("red")));
            assertThat(consumer("red").backlog().firstUnfiltered()).isBetween(1000L, 5000L);

            journal.snapshot();
            journal.restart();
            apply(new Push("work", 0, batch));
            for (int i = 0; i < 20; i++) {
                pass(0);
            }
            assertThat(consumer("red").backlog().visible()).isEqualTo(2100);
        }
    }

    private List<Long> drain() throws IOException {
        List<Long> positions = new ArrayList<>();
        while (consumer("work").backlog().canLease(0)) {
            List<EntryMark> marks = receive("work", 1000);
            marks.forEach(mark -> positions.add(mark.position()));
            apply(new EntryCommands.Trim(
                    "work",
                    marks.stream()
                            .map(mark -> new EntryCommands.Span(mark, mark.position()))
                            .toList()));
        }
        return positions;
    }

    private CommandJournal open(int seed) throws IOException {
        return open(seed, 4096);
    }

    private CommandJournal open(int seed, int partSize) throws IOException {
        random = new Random(seed);
        journal = new CommandJournal(folder);
        readers.clear();
        items.clear();
        byDeduplicationId.clear();
        readers.put("work", new Reader());
        now = 0;
        replay = seed % 2 * REPLAY;
        Map<String, String> attributes = new HashMap<>(Map.of(
                "MaximumPartSize",
                Integer.toString(partSize),
                "MaximumMessageSize",
                "4096",
                "VisibilityTimeout",
                "5",
                "MessageRetentionPeriod",
                "100000",
                "MaxReceiveCount",
                "3",
                "QuotaBytes",
                "100000000"));
        if (replay > 0) {
            attributes.put("ReplayPeriod", "20");
        }
        apply(new DefinitionCommands.Define("work", 0, 0, seed, new byte[] {1}, TopicSettings.of(attributes)));
        return journal;
    }

    /** The first steps use nothing that version 1 lacks, so that a run crosses from one version of the snapshot to the other. */
    private void step(int step) throws IOException {
        boolean plain = step < 60;
        int kind = random.nextInt(100);
        String name = plain ? "work" : NAMES.get(random.nextInt(NAMES.size()));
        Reader reader = readers.get(name);
        if (kind < 20) {
            push(plain);
        } else if (kind < 30) {
            pass(random.nextInt(10) == 0 ? random.nextInt(100_000) : random.nextInt(3000));
        } else if (kind < 33) {
            journal.snapshot();
        } else if (kind < 36) {
            byte[] before = journal.image();
            journal.restart();
            assertThat(journal.image()).isEqualTo(before);
        } else if (reader == null || (kind < 38 && !plain)) {
            move(name);
        } else if (kind < 39 && !name.equals("work")) {
            apply(new ConsumerCommands.Delete(name));
            readers.remove(name);
        } else if (kind < 60) {
            receiveAndCompare(name, reader);
        } else {
            for (int i = random.nextInt(6); i > 0 && !reader.marks.isEmpty(); i--) {
                settle(name, reader, reader.marks.remove(Math.max(0, reader.marks.size() - 1 - random.nextInt(8))));
            }
        }
    }

    private void push(boolean plain) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        List<Long> expected = new ArrayList<>();
        for (int i = random.nextInt(6); i >= 0; i--) {
            boolean red = random.nextInt(3) == 0;
            String key = plain || random.nextInt(4) == 0 ? null : "k" + random.nextInt(4);
            String id = plain || random.nextInt(3) > 0 ? null : "d" + random.nextInt(40);
            Message message = Message.of(body(red) + " ".repeat(random.nextInt(400)));
            message = key == null ? message : message.withKey(key);
            contents.add(MessageCodec.encode(id == null ? message : message.withDeduplicationId(id)));
            Item item = byDeduplicationId.get(id);
            if (item == null || now >= (item.pushed() / 1000 + 1) * 1000 + 300_000) {
                Item added = new Item(
                        items.size() + 1, key, red, now, StoredEntry.storedSize(contents.get(contents.size() - 1)));
                items.add(added);
                readers.forEach((name, reader) -> {
                    if (red || !name.equals("red")) {
                        reader.copies.add(new Copy(added));
                    }
                });
                if (id != null) {
                    byDeduplicationId.put(id, added);
                }
                item = added;
            }
            expected.add(item.position());
        }
        long[] answer = apply(new Push("work", 0, contents));
        assertThat(IntStream.range(0, contents.size()).mapToObj(i -> Push.idIn(answer, i)))
                .isEqualTo(expected.stream()
                        .map(position -> Topic.idOf(answer[0], position))
                        .toList());
    }

    private void move(String name) throws IOException {
        long from = List.of(0L, Backlog.NONE, (long) random.nextInt(items.size() + 1))
                .get(random.nextInt(3));
        EntryMark place = new EntryMark(1, from, 0);
        Reader moved = new Reader();
        kept().stream()
                .filter(item -> item.position() >= from && (item.red() || !name.equals("red")))
                .forEach(item -> moved.copies.add(new Copy(item)));
        Reader old = readers.put(name, moved);
        apply(
                old == null
                        ? new ConsumerCommands.Define(name, "work", 0, List.of(place), attributesOf(name))
                        : new ConsumerCommands.Seek(name, List.of(place)));
        for (EntryMark mark : old == null ? List.<EntryMark>of() : old.marks) {
            assertThat(trim(name, mark)).isFalse();
        }
        while (consumer(name).backlog().firstUnfiltered() != Backlog.NONE) {
            pass(0);
        }
    }

    /** Those that have been received before come first, and then the oldest. */
    private void receiveAndCompare(String name, Reader reader) throws IOException {
        int max = 1 + random.nextInt(5);
        Set<String> held = reader.copies.stream()
                .filter(copy -> copy.hiddenUntil >= 0 && copy.item.key() != null)
                .map(copy -> copy.item.key())
                .collect(Collectors.toCollection(HashSet::new));
        List<Copy> expected = reader.copies.stream()
                .filter(copy -> copy.hiddenUntil < 0 && !held.contains(copy.item.key()))
                .sorted(Comparator.comparing(copy -> copy.receive == 0))
                .limit(max)
                .toList();
        List<EntryMark> marks = receive(name, max);
        assertThat(marks)
                .map(EntryMark::position)
                .isEqualTo(expected.stream().map(copy -> copy.item.position()).toList());
        for (Copy copy : expected) {
            copy.receive = marks.get(0).receive();
            copy.hiddenUntil = now + LEASE;
            reader.lastReceiveOfKey.put(copy.item.key(), copy.receive);
        }
        reader.marks.addAll(marks);
    }

    private void settle(String name, Reader reader, EntryMark mark) throws IOException {
        Optional<Copy> found = reader.copies.stream()
                .filter(copy -> copy.item.position() == mark.position() && copy.receive == mark.receive())
                .findAny();
        if (random.nextInt(5) == 0
                && found.filter(copy -> copy.hiddenUntil >= 0).isPresent()) {
            apply(new EntryCommands.Return(name, mark));
            found.get().hiddenUntil = -1;
            return;
        }
        found = found.filter(
                copy -> copy.item.key() == null || reader.lastReceiveOfKey.get(copy.item.key()) == copy.receive);
        assertThat(trim(name, mark)).isEqualTo(found.isPresent());
        found.ifPresent(reader.copies::remove);
    }

    private void pass(long millis) throws IOException {
        now += millis;
        apply(new DefinitionCommands.Tick());
        readers.values()
                .forEach(reader -> reader.copies.forEach(
                        copy -> copy.hiddenUntil = copy.hiddenUntil <= now ? -1 : copy.hiddenUntil));
    }

    private List<Item> kept() {
        Set<Item> wanted = readers.values().stream()
                .flatMap(reader -> reader.copies.stream())
                .map(copy -> copy.item)
                .collect(Collectors.toSet());
        return items.stream()
                .filter(item ->
                        wanted.contains(item) || (replay > 0 && (item.pushed() + 999) / 1000 * 1000 + replay > now))
                .toList();
    }

    private void compare() throws IOException {
        readers.forEach((name, reader) -> {
            Backlog backlog = consumer(name).backlog();
            assertThat(positions(backlog::from))
                    .as(name)
                    .isEqualTo(reader.copies.stream()
                            .map(copy -> copy.item.position())
                            .toList());
            assertThat(backlog.leased())
                    .isEqualTo(reader.copies.stream()
                            .filter(copy -> copy.hiddenUntil >= 0)
                            .count());
            assertThat(backlog.bytes())
                    .isEqualTo(reader.copies.stream()
                            .mapToLong(copy -> copy.item.size())
                            .sum());
        });
        Topic topic = consumer("work").topic();
        assertThat(positions(topic::keptFrom))
                .isEqualTo(kept().stream().map(Item::position).toList());
        for (Item item : kept()) {
            assertThat(topic.log().readIntact(item.position()).message().key().orElse(null))
                    .isEqualTo(item.key());
        }
    }

    private static List<Long> positions(LongUnaryOperator from) {
        return LongStream.iterate(
                        from.applyAsLong(0),
                        position -> position != Backlog.NONE,
                        position -> from.applyAsLong(position + 1))
                .boxed()
                .toList();
    }

    private static String body(boolean red) {
        return "{\"colour\":\"" + (red ? "red" : "blue") + "\"}";
    }

    private static Map<String, String> attributesOf(String name) {
        return name.equals("red") ? Map.of("Filter", "{\"payload\":{\"colour\":\"red\"}}") : Map.of();
    }

    private TopicConsumer consumer(String name) {
        return journal.machine().look(state -> state.requireConsumer(name));
    }

    private List<EntryMark> receive(String name, int max) throws IOException {
        return Receive.leasedIn(apply(new Receive(name, max, EntryMark.START, -1))).stream()
                .map(Receive.Leased::mark)
                .toList();
    }

    private boolean trim(String name, EntryMark mark) throws IOException {
        return apply(new EntryCommands.Trim(name, List.of(new EntryCommands.Span(mark, mark.position()))))[0] == 1;
    }

    private long[] apply(TopicCommand command) throws IOException {
        return journal.apply(new LeaderTime(1, now, random.nextInt()), command);
    }
}
