package io.belfry.topic.state;

import io.belfry.model.internal.StoredForm;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.consumer.TopicConsumer;
import io.belfry.topic.segment.SegmentStore;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.segment.TopicLog;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One topic: its settings, its log, its consumer and its account. Every entry that comes or goes passes through here. */
public final class Topic {
    private static final int MAX_PARTS = 16_384;
    private static final long EMPTY_TAIL_MILLIS = 2000;

    /** Bounds one step, when a shorter retention makes a whole backlog due. */
    private static final int MAX_EXPIRED_AT_ONCE = 100_000;

    private static final StoredForm<Map<Total, Long>> TOTALS = Total.FORM.mappedTo(StoredForm.LONG);

    private final String name;
    private final long incarnation;
    private final long nonce;
    private final long createdWallMillis;
    private final TopicLog log;
    private final TopicConsumer consumer;
    private final Map<Total, Long> totals = new EnumMap<>(Total.class);
    private TopicSettings settings;
    private long version = 1;
    private List<Binding> bindings = List.of();
    private PusherReport pusher = PusherReport.STARTING;
    private long lastReceive;
    private long lastAppend;

    /** Room that is kept for the records of commits that have yet to be appended. */
    private long reserved;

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
        log = new TopicLog(incarnation, store);
        consumer = new TopicConsumer(log);
    }

    static Topic read(DataInput in, SegmentStore store) throws IOException {
        Topic topic = new Topic(
                in.readUTF(), in.readLong(), in.readLong(), in.readLong(), TopicSettings.FORM.read(in), store);
        topic.version = in.readLong();
        topic.lastReceive = in.readLong();
        topic.lastAppend = in.readLong();
        topic.pusher = new PusherReport(in.readUTF(), in.readUTF());
        topic.totals.putAll(TOTALS.read(in));
        topic.bindings = Binding.FORM.readAll(in);
        long heldBytes = in.readLong();
        topic.log.restore(in);
        topic.consumer.restore(heldBytes, in);
        return topic;
    }

    /** An entry's id. It looks like a random UUID, but every replica derives the same one. */
    public static UUID idOf(long nonce, long position) {
        long low = (position * 0x9E37_79B9_7F4A_7C15L + Long.reverse(nonce)) & -1L >>> 2;
        return new UUID((nonce & ~0xF000L) | 0x4000L, low | Long.MIN_VALUE);
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeLong(incarnation);
        out.writeLong(nonce);
        out.writeLong(createdWallMillis);
        TopicSettings.FORM.write(out, settings);
        out.writeLong(version);
        out.writeLong(lastReceive);
        out.writeLong(lastAppend);
        out.writeUTF(pusher.state());
        out.writeUTF(pusher.error());
        TOTALS.write(out, totals);
        Binding.FORM.writeAll(out, bindings);
        out.writeLong(consumer.bytes());
        log.write(out);
        consumer.write(out);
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

    public PusherReport pusher() {
        return pusher;
    }

    /** Only to be read. */
    public TopicLog log() {
        return log;
    }

    /** Only to be read. */
    public TopicConsumer consumer() {
        return consumer;
    }

    public long total(Total which) {
        return totals.getOrDefault(which, 0L);
    }

    long nonce() {
        return nonce;
    }

    void configure(TopicSettings next) {
        if (!next.endpoint().equals(settings.endpoint())) {
            pusher = PusherReport.STARTING;
        }
        if (!next.equals(settings)) {
            settings = next;
            version++;
        }
    }

    void bind(List<Binding> all) {
        bindings = List.copyOf(all);
    }

    void report(String state, String error) {
        pusher = new PusherReport(state, error.isEmpty() ? pusher.error() : error);
    }

    long nextReceive() {
        return ++lastReceive;
    }

    public void count(Total which, long amount) {
        totals.merge(which, amount, Long::sum);
    }

    /** Whether the topic rejects when full, and has no room for this many more bytes. */
    public boolean refuses(long storedSize) {
        return settings.rejects() && !hasRoomFor(storedSize + reserved);
    }

    /** Keeps room or, if it is negative, gives it back. */
    public void reserve(long storedSize) {
        reserved += storedSize;
    }

    public void append(byte[] content, long wallMillis, long now) throws IOException {
        append(StoredEntry.of(wallMillis, idOf(nonce, log.next()), content), now);
    }

    /** Appends an entry, dropping the oldest to make room. If the topic rejects when full, the caller must have checked for room. */
    public void append(StoredEntry payload, long now) throws IOException {
        count(Total.PUSHED, 1);
        if (payload.storedSize() > settings.quotaBytes()) {
            count(Total.DROPPED_QUOTA, 1);
            return;
        }
        while (!settings.rejects() && !hasRoomFor(payload.storedSize())) {
            remove(consumer.from(0), Total.DROPPED_QUOTA);
        }
        consumer.add(log.next(), payload.storedSize());
        log.append(now, payload, settings.maxPartSize());
        lastAppend = now;
    }

    void remove(long position, Total fate) throws IOException {
        consumer.remove(position);
        log.release(position);
        count(fate, 1);
    }

    long purge() throws IOException {
        long count = consumer.clear();
        log.clear();
        count(Total.DELETED, count);
        return count;
    }

    void expire(long now) throws IOException {
        long limit = now - settings.retentionMillis();
        for (int left = MAX_EXPIRED_AT_ONCE; left > 0 && !consumer.isEmpty() && oldestTime(limit) <= limit; left--) {
            remove(consumer.from(0), Total.EXPIRED);
        }
        if (now >= lastAppend + EMPTY_TAIL_MILLIS) {
            log.deleteEmptyTail();
        }
    }

    /** No later than the log's time at which something here will change by itself. */
    long due(long now) throws IOException {
        Lease lease = consumer.firstLeaseToEnd();
        long due = lease == null ? Long.MAX_VALUE : lease.end();
        if (log.hasEmptyTail()) {
            due = Math.min(due, lastAppend + EMPTY_TAIL_MILLIS);
        }
        long retention = settings.retentionMillis();
        return consumer.isEmpty() ? due : Math.min(due, oldestTime(now - retention) + retention);
    }

    /** The oldest entry's time, or just a lower bound if that is after {@code limit}, since the exact time may need a segment read. */
    private long oldestTime(long limit) throws IOException {
        long oldest = consumer.from(0);
        long earliest = log.earliestTime(oldest);
        return earliest > limit ? earliest : log.time(oldest);
    }

    /** One live entry keeps its whole segment on disk, so the segments' number and size are limited as well as the entries' bytes. */
    private boolean hasRoomFor(long storedSize) {
        return consumer.bytes() + storedSize <= settings.quotaBytes()
                && (consumer.isEmpty()
                        || (log.segmentCount() < MAX_PARTS
                                && log.diskBytes() + storedSize
                                        <= 2 * (settings.quotaBytes() + settings.maxPartSize())));
    }
}
