package io.belfry.topic.state;

import static io.belfry.topic.consumer.Backlog.NONE;

import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.LogSettings;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.SegmentStore;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.segment.TopicLog;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One topic: its settings, its log, and who keeps its entries. Every entry that comes passes through here. */
public final class Topic {
    /** How long the last segment stays after its last entry came, though nobody keeps any of its entries. */
    public static final long EMPTY_TAIL_MILLIS = 2000;

    private static final int MAX_PARTS = 16_384;

    /** Bounds the heap of the consumers whose entries are not consecutive, as under a filter or behind a key that is stuck. */
    private static final int MAX_BITMAP_KIBIBYTES = 16_384;

    /** Bounds one step, when a shorter retention makes a whole backlog due. */
    private static final int MAX_EXPIRED_AT_ONCE = 100_000;

    /** The replay period ends for a second's entries at a time, so that it needs few ticks. */
    private static final long REPLAY_STEP_MILLIS = 1000;

    private final String name;
    private final long incarnation;
    private final long nonce;
    private final long createdWallMillis;
    private final TopicLog log;

    /** The entries within the replay period or, in a topic with neither that nor a consumer, those that wait for the first consumer. */
    private final Backlog replay;

    private final RecentIds recentIds = new RecentIds();
    private final KeyLanes lanes = new KeyLanes();

    /** By name. */
    private List<TopicConsumer> consumers = List.of();

    /** Each consumer's, and {@link #replay}. */
    private List<Backlog> backlogs;

    private TopicSettings settings;
    private List<Binding> bindings = List.of();

    /** Room that is kept for the records of commits that have yet to be appended. */
    private long reserved;

    // TopicForm reads and writes these.
    final Map<Total, Long> totals = new EnumMap<>(Total.class);
    long version = 1;
    long lastAppend;
    List<String> shards = TopicRoute.UNPLACED;

    /** The last entry that it has from each other shard's outbox. */
    final Map<String, RelayCommands.Sequence> relayed = new TreeMap<>();

    // These follow from the rest.
    boolean isOutbox;
    long definitionChars;

    /** No later than {@link #due}. */
    long dueAt;

    Topic(
            String name,
            long incarnation,
            long nonce,
            long createdWallMillis,
            TopicSettings settings,
            SegmentStore store) {
        this.name = name;
        this.incarnation = incarnation;
        this.nonce = nonce;
        this.createdWallMillis = createdWallMillis;
        this.settings = settings;
        log = new TopicLog(incarnation, store, this::keptFrom);
        replay = new Backlog(log);
        backlogs = List.of(replay);
    }

    /** An entry's id. It looks like a random UUID, but every replica derives the same one. */
    public static UUID idOf(long nonce, long position) {
        long low = (position * 0x9E37_79B9_7F4A_7C15L + Long.reverse(nonce)) & -1L >>> 2;
        return new UUID((nonce & ~0xF000L) | 0x4000L, low | Long.MIN_VALUE);
    }

    public String name() {
        return name;
    }

    /** Differs from that of every other topic that the shard has had. */
    public long incarnation() {
        return incarnation;
    }

    public Instant created() {
        return Instant.ofEpochMilli(createdWallMillis);
    }

    /** Where its entries are, one shard for each partition. */
    public List<String> shards() {
        return shards;
    }

    /** Whether some of its entries are on other shards, which then need its definition. */
    public boolean isPlaced() {
        return !shards.equals(TopicRoute.UNPLACED);
    }

    /** Whether this shard has entries of it, and not just its definition. */
    public boolean isHeld() {
        return shards.contains(LogSettings.DEFAULT_SHARD);
    }

    /** Refuses the call of a member that still knows an earlier topic of this name. */
    public Topic requireHeld() {
        if (!isHeld()) {
            throw new QueueException(
                    QueueException.Reason.NO_SUCH_TOPIC, "The topic " + name + " has been made anew on another shard.");
        }
        return this;
    }

    public boolean isOutbox() {
        return isOutbox;
    }

    public TopicSettings settings() {
        return settings;
    }

    /** Rises with each change of the settings. */
    public long version() {
        return version;
    }

    public List<Binding> bindings() {
        return bindings;
    }

    /** Only to be read. */
    public TopicLog log() {
        return log;
    }

    /** Only to be read. */
    public Backlog replay() {
        return replay;
    }

    public List<TopicConsumer> consumers() {
        return consumers;
    }

    public @Nullable TopicConsumer defaultConsumer() {
        return consumers.stream().filter(TopicConsumer::isDefault).findAny().orElse(null);
    }

    /** No earlier than the position of the newest entry in a {@linkplain KeyLanes lane}. */
    public long newestIn(int lane) {
        return lanes.newestIn(lane, log.next() - 1);
    }

    /** What it has counted itself. Each consumer counts what became of its entries. */
    public long total(Total which) {
        return totals.getOrDefault(which, 0L);
    }

    /** What the quota counts: the largest backlog. */
    public long bytes() {
        long most = 0;
        for (Backlog backlog : backlogs) {
            most = Math.max(most, backlog.bytes());
        }
        return most;
    }

    /** The first entry from a position on that the topic still has, or {@link Backlog#NONE}. */
    public long keptFrom(long position) {
        long first = NONE;
        for (int i = 0; i < backlogs.size() && first > position; i++) {
            first = Math.min(first, backlogs.get(i).keptFrom(position));
        }
        return first;
    }

    /** How near it is to the limits on its parts and their bookkeeping, where 1 is full. */
    public double partsFullness() {
        return Math.max(
                (double) log.diskBytes() / maxDiskBytes(),
                Math.max((double) log.segmentCount() / MAX_PARTS, (double) bitmapKibibytes() / MAX_BITMAP_KIBIBYTES));
    }

    long nonce() {
        return nonce;
    }

    List<Backlog> backlogs() {
        return backlogs;
    }

    RecentIds recentIds() {
        return recentIds;
    }

    void configure(TopicSettings next) throws IOException {
        if (next.equals(settings)) {
            return;
        }
        if (next.replayMillis() > settings.replayMillis()) {
            replay.replaceWith(backlogs, 0, true);
        }
        settings = next;
        version++;
        consumers.forEach(TopicConsumer::followTopic);
        releaseReplay();
    }

    void bind(List<Binding> all) {
        bindings = List.copyOf(all);
    }

    /** Lists a consumer with the backlog that it has. */
    void add(TopicConsumer consumer) {
        list(Stream.concat(consumers.stream(), Stream.of(consumer)));
    }

    /** Adds a consumer at a position. The first takes the entries that have waited for one, wherever it starts. */
    void start(TopicConsumer consumer, long position, long now) throws IOException {
        long from = awaitsConsumer() ? 0 : position;
        add(consumer);
        consumer.seek(from, now);
        releaseReplay();
    }

    void remove(TopicConsumer consumer) throws IOException {
        consumer.purge();
        list(consumers.stream().filter(other -> !other.equals(consumer)));
    }

    /** Deletes every segment. */
    void clear() throws IOException {
        backlogs.forEach(Backlog::clear);
        log.releaseAll();
        log.deleteEmptyTail();
    }

    public void count(Total which, long amount) {
        totals.merge(which, amount, Long::sum);
    }

    /** Whether the topic rejects when full, and has no room for this many more bytes. */
    public boolean refuses(long storedSize) {
        return settings.rejects()
                && (bytes() + storedSize + reserved > settings.quotaBytes()
                        || !partsHaveRoomFor(storedSize + reserved));
    }

    /** Keeps room or, if it is negative, gives it back. */
    public void reserve(long storedSize) {
        reserved += storedSize;
    }

    public void append(byte[] content, long wallMillis, long now) throws IOException {
        append(StoredEntry.of(wallMillis, idOf(nonce, log.next()), content), now, MessageCodec.delayMillis(content));
    }

    /** Appends an entry, dropping the oldest to make room. If the topic rejects when full, the caller must have checked for room. */
    public void append(StoredEntry payload, long now) throws IOException {
        append(payload, now, MessageCodec.NO_DELAY);
    }

    private void append(StoredEntry payload, long now, int delayMillis) throws IOException {
        count(Total.PUSHED, 1);
        int size = payload.storedSize();
        if (size > settings.quotaBytes()) {
            backlogs.forEach(backlog -> countLoss(backlog, Total.DROPPED_QUOTA));
            return;
        }
        if (!settings.rejects()) {
            makeRoomFor(size);
        }
        long position = log.next();
        log.append(now, payload, settings.maxPartSize());
        lanes.add(position, payload.key());
        lastAppend = now;
        if (settings.replayMillis() > 0 || consumers.isEmpty()) {
            replay.add(position, size, true);
        }
        EntryEvent event = new EntryEvent(payload);
        for (TopicConsumer consumer : consumers) {
            consumer.offer(position, size, event, now, delayMillis);
        }
    }

    /** Does what is {@link #due}, but for ending leases. */
    void expire(long now) throws IOException {
        int left = MAX_EXPIRED_AT_ONCE;
        for (Backlog backlog : backlogs) {
            long limit = Math.max(
                    now - settings.retentionMillis(), backlog.equals(replay) ? replayLimit(now) : Long.MIN_VALUE);
            for (; left > 0 && !backlog.isEmpty() && oldestTime(backlog, limit) <= limit; left--) {
                dropOldest(backlog, Total.EXPIRED);
            }
        }
        for (TopicConsumer consumer : consumers) {
            consumer.catchUp(now);
        }
        recentIds.expire(now);
        if (now >= lastAppend + EMPTY_TAIL_MILLIS) {
            log.deleteEmptyTail();
        }
    }

    /** No later than the log's time at which something here will change by itself. */
    long due(long now) throws IOException {
        long due = Math.min(recentIds.due(), log.hasEmptyTail() ? lastAppend + EMPTY_TAIL_MILLIS : Long.MAX_VALUE);
        long retention = settings.retentionMillis();
        long earliest = log.earliestTime(0);
        for (Backlog backlog : backlogs) {
            if (!backlog.isEmpty()) {
                Lease lease = backlog.firstLeaseToEnd();
                due = Math.min(due, lease == null ? Long.MAX_VALUE : lease.end());

                due = Math.min(
                        due,
                        retention + (earliest > now - retention ? earliest : oldestTime(backlog, now - retention)));
            }
        }
        for (TopicConsumer consumer : consumers) {
            due = Math.min(due, consumer.filterDue(now));
        }
        if (settings.replayMillis() > 0 && !replay.isEmpty()) {
            long oldest = oldestTime(replay, replayLimit(now));
            due = Math.min(due, oldest + Math.floorMod(-oldest, REPLAY_STEP_MILLIS) + settings.replayMillis());
        }
        return due;
    }

    private boolean awaitsConsumer() {
        return consumers.isEmpty() && settings.replayMillis() == 0;
    }

    private void list(Stream<TopicConsumer> all) {
        consumers = all.sorted(Comparator.comparing(TopicConsumer::name)).toList();
        backlogs = Stream.concat(consumers.stream().map(TopicConsumer::backlog), Stream.of(replay))
                .toList();
    }

    private void releaseReplay() throws IOException {
        if (settings.replayMillis() == 0 && !consumers.isEmpty() && replay.clear() > 0) {
            log.releaseAll();
        }
    }

    /** The time up to which entries have left the replay period. */
    private long replayLimit(long now) {
        long limit = now - settings.replayMillis();
        return settings.replayMillis() == 0 ? Long.MIN_VALUE : limit - Math.floorMod(limit, REPLAY_STEP_MILLIS);
    }

    /** The oldest entry's time, or just a lower bound if that is after {@code limit}, since the exact time may need a segment read. */
    private long oldestTime(Backlog backlog, long limit) throws IOException {
        long oldest = backlog.keptFrom(0);
        long earliest = log.earliestTime(oldest);
        return earliest > limit ? earliest : log.time(oldest);
    }

    /** Only those lose entries that are too far behind. */
    private void makeRoomFor(int storedSize) throws IOException {
        for (Backlog backlog : backlogs) {
            while (backlog.bytes() + storedSize > settings.quotaBytes()) {
                dropOldest(backlog, Total.DROPPED_QUOTA);
            }
        }
        while (!partsHaveRoomFor(storedSize)) {
            dropOldest(
                    Collections.min(backlogs, Comparator.comparingLong(backlog -> backlog.keptFrom(0))),
                    Total.DROPPED_QUOTA);
        }
    }

    private void dropOldest(Backlog backlog, Total fate) throws IOException {
        long position = backlog.keptFrom(0);
        backlog.remove(position);
        log.release(position);
        countLoss(backlog, fate);
    }

    /** An entry that was only kept for replay is nobody's loss. */
    private void countLoss(Backlog backlog, Total fate) {
        if (!backlog.equals(replay)) {
            consumers.get(backlogs.indexOf(backlog)).count(fate, 1);
        } else if (awaitsConsumer()) {
            count(fate, 1);
        }
    }

    /** One kept entry keeps its whole segment on disk, so the segments' number and size are limited as well as the entries' bytes. */
    private boolean partsHaveRoomFor(long storedSize) {
        return (log.segmentCount() < MAX_PARTS
                        && log.diskBytes() + storedSize <= maxDiskBytes()
                        && bitmapKibibytes() < MAX_BITMAP_KIBIBYTES)
                || bytes() == 0;
    }

    private long maxDiskBytes() {
        return 2 * (settings.quotaBytes() + settings.maxPartSize());
    }

    private int bitmapKibibytes() {
        int sum = 0;
        for (Backlog backlog : backlogs) {
            sum += backlog.bitmapKibibytes();
        }
        return sum;
    }
}
