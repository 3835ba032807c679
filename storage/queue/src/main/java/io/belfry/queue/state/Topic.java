package io.belfry.queue.state;

import io.belfry.queue.fifo.Fifo;
import io.belfry.queue.fifo.Lease;
import io.belfry.queue.parts.PartStore;
import io.belfry.queue.parts.Payload;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One topic: its settings, its FIFO and its account. Every entry that comes or goes passes through here. */
public final class Topic {
    private static final int MAX_PARTS = 16_384;
    private static final long EMPTY_TAIL_MILLIS = 2000;

    /** Bounds one step, when a shorter retention makes a whole backlog due. */
    private static final int MAX_EXPIRED_AT_ONCE = 100_000;

    private final String name;
    private final long incarnation;
    private final long nonce;
    private final long createdWallMillis;
    private final Fifo fifo;
    private final Map<Total, Long> totals = new EnumMap<>(Total.class);
    private TopicSettings settings;
    private long version = 1;
    private List<Binding> bindings = List.of();
    private PusherReport pusher = PusherReport.STARTING;
    private long lastReceive;
    private long lastAppend;

    /** Room that is kept for the records of commits that have yet to be appended. */
    private long reserved;

    Topic(String name, long incarnation, long nonce, long createdWallMillis, TopicSettings settings, PartStore store) {
        this.name = name;
        this.incarnation = incarnation;
        this.nonce = nonce;
        this.createdWallMillis = createdWallMillis;
        this.settings = settings;
        fifo = new Fifo(incarnation, store);
    }

    static Topic read(DataInput in, PartStore store) throws IOException {
        Topic topic =
                new Topic(in.readUTF(), in.readLong(), in.readLong(), in.readLong(), TopicSettings.read(in), store);
        topic.version = in.readLong();
        topic.lastReceive = in.readLong();
        topic.lastAppend = in.readLong();
        topic.pusher = new PusherReport(in.readUTF(), in.readUTF());
        for (int left = in.readInt(); left > 0; left--) {
            topic.totals.put(Total.read(in), in.readLong());
        }
        topic.bindings = Command.readList(in, Binding::read);
        topic.fifo.restore(in);
        return topic;
    }

    /** A random UUID in form, which every replica derives alike. */
    public static UUID idOf(long nonce, long position) {
        long low = (position * 0x9E37_79B9_7F4A_7C15L + Long.reverse(nonce)) & -1L >>> 2;
        return new UUID((nonce & ~0xF000L) | 0x4000L, low | Long.MIN_VALUE);
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeLong(incarnation);
        out.writeLong(nonce);
        out.writeLong(createdWallMillis);
        settings.write(out);
        out.writeLong(version);
        out.writeLong(lastReceive);
        out.writeLong(lastAppend);
        out.writeUTF(pusher.state());
        out.writeUTF(pusher.error());
        out.writeInt(totals.size());
        for (Map.Entry<Total, Long> total : totals.entrySet()) {
            total.getKey().write(out);
            out.writeLong(total.getValue());
        }
        out.writeInt(bindings.size());
        for (Binding binding : bindings) {
            binding.write(out);
        }
        fifo.write(out);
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
    public Fifo fifo() {
        return fifo;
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

    void count(Total which, long amount) {
        totals.merge(which, amount, Long::sum);
    }

    /** Whether it would rather refuse entries of this size than drop older ones. */
    boolean refuses(long storedSize) {
        return settings.rejects() && !hasRoomFor(storedSize + reserved);
    }

    /** Keeps room or, if it is negative, gives it back. */
    void reserve(long storedSize) {
        reserved += storedSize;
    }

    void append(byte[] content, Clock clock) throws IOException {
        append(content, clock.wall(), clock.now());
    }

    void append(byte[] content, long wallMillis, long now) throws IOException {
        append(Payload.of(wallMillis, idOf(nonce, fifo.row().next()), content), now);
    }

    /** Drops the oldest to make room, unless it rejects, when the caller has seen to the room. */
    void append(Payload payload, long now) throws IOException {
        count(Total.PUSHED, 1);
        if (payload.storedSize() > settings.quotaBytes()) {
            count(Total.DROPPED_QUOTA, 1);
            return;
        }
        while (!settings.rejects() && !hasRoomFor(payload.storedSize())) {
            remove(fifo.from(0), Total.DROPPED_QUOTA);
        }
        fifo.append(now, payload, settings.maxPartSize());
        lastAppend = now;
    }

    void remove(long position, Total fate) throws IOException {
        fifo.remove(position);
        count(fate, 1);
    }

    long purge() throws IOException {
        long count = fifo.clear();
        count(Total.DELETED, count);
        return count;
    }

    void expire(long now) throws IOException {
        long limit = now - settings.retentionMillis();
        for (int left = MAX_EXPIRED_AT_ONCE; left > 0 && !fifo.isEmpty() && oldestTime(limit) <= limit; left--) {
            remove(fifo.from(0), Total.EXPIRED);
        }
        if (now >= lastAppend + EMPTY_TAIL_MILLIS) {
            fifo.row().deleteEmptyTail();
        }
    }

    /** No later than the log's time at which something here will change by itself. */
    long due(long now) throws IOException {
        Lease lease = fifo.firstLeaseToEnd();
        long due = lease == null ? Long.MAX_VALUE : lease.end();
        if (fifo.row().hasEmptyTail()) {
            due = Math.min(due, lastAppend + EMPTY_TAIL_MILLIS);
        }
        long retention = settings.retentionMillis();
        return fifo.isEmpty() ? due : Math.min(due, oldestTime(now - retention) + retention);
    }

    /** Exact only if it may be at the limit or before, since that may take reading a part. */
    private long oldestTime(long limit) throws IOException {
        long oldest = fifo.from(0);
        long earliest = fifo.row().earliestTime(oldest);
        return earliest > limit ? earliest : fifo.row().time(oldest);
    }

    /** One entry keeps its whole part on the disk, so the parts have bounds of their own. */
    private boolean hasRoomFor(long storedSize) {
        return fifo.bytes() + storedSize <= settings.quotaBytes()
                && (fifo.isEmpty()
                        || (fifo.row().partCount() < MAX_PARTS
                                && fifo.row().diskBytes() + storedSize
                                        <= 2 * (settings.quotaBytes() + settings.maxPartSize())));
    }
}
