package io.belfry.queue.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.queue.buckets.Buckets;
import io.belfry.queue.fifo.Lease;
import io.belfry.queue.parts.PartStore;
import io.belfry.shard.internal.Machine;
import io.belfry.shard.internal.Stamp;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is replicated. For one thread at a time; outside this package it is only read. */
public final class QueueState {
    private static final int VERSION = 1;

    /** Told of changes on the thread that applies them. No method blocks. */
    public interface Observer {
        /** A command has been at a topic's entries. */
        void onEntries(Topic topic);

        /** Topics, their settings or their bindings have changed. */
        void onTopics();
    }

    private final PartStore store;
    private final Observer observer;
    private final Map<String, Topic> topics = new TreeMap<>();
    private final Buckets buckets = new Buckets();
    private final Clock clock = new Clock();
    private final Recordings recordings = new Recordings(this);
    private byte[] secret = {};
    private long lastId;

    /** Not replicated: sweeping early changes nothing. */
    private long due = Long.MAX_VALUE;

    QueueState(PartStore store, Observer observer) {
        this.store = store;
        this.observer = observer;
    }

    void restore(DataInput in) throws IOException {
        int version = in.readByte();
        if (version != VERSION) {
            throw Machine.refusal("Its topics were written by a later release. Upgrade this member.");
        }
        clock.restore(in);
        secret = Command.readBytes(in);
        lastId = in.readLong();
        Command.readList(in, each -> Topic.read(each, store)).forEach(topic -> topics.put(topic.name(), topic));
        buckets.restore(in);
        due = 0;
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(VERSION);
        clock.write(out);
        Command.writeBytes(out, secret);
        out.writeLong(lastId);
        out.writeInt(topics.size());
        for (Topic topic : topics.values()) {
            topic.write(out);
        }
        buckets.write(out);
    }

    public Collection<Topic> topics() {
        return topics.values();
    }

    public @Nullable Topic find(String name) {
        return topics.get(name);
    }

    public Topic require(String name) {
        Topic topic = topics.get(name);
        if (topic == null) {
            throw new QueueException(Reason.NO_SUCH_TOPIC, "There is no topic " + name + ".");
        }
        return topic;
    }

    public Buckets buckets() {
        return buckets;
    }

    /** What signs markers. Empty until the first topic is made, and the same ever after. */
    public byte[] secret() {
        return secret;
    }

    /** The log's time. */
    public long now() {
        return clock.now();
    }

    /** No later than the log's time at which something will change by itself. */
    public long due() {
        return due;
    }

    /** Whether records of commits wait for ticks to append them. */
    public boolean isRecording() {
        return !recordings.isEmpty();
    }

    Recordings recordings() {
        return recordings;
    }

    Clock clock() {
        return clock;
    }

    long nextId() {
        return ++lastId;
    }

    void create(String name, long nonce, byte[] firstSecret, TopicSettings settings) {
        if (secret.length == 0) {
            secret = firstSecret;
        }
        topics.put(name, new Topic(name, nextId(), nonce, clock.wall(), settings, store));
    }

    boolean delete(String name) throws IOException {
        Topic topic = topics.remove(name);
        if (topic != null) {
            topic.purge();
            buckets.unbindTopic(name);
            observer.onTopics();
        }
        return topic != null;
    }

    void advance(Stamp stamp) throws IOException {
        clock.advance(stamp);
        if (clock.now() >= due) {
            due = Long.MAX_VALUE;
            for (Topic topic : topics.values()) {
                if (topic.due(now()) <= now()) {
                    sweep(topic);
                    observer.onEntries(topic);
                }
                due = Math.min(due, topic.due(now()));
            }
        }
    }

    /** To be called after every change of a topic's entries. */
    void changed(Topic topic) throws IOException {
        due = Math.min(due, topic.due(now()));
        observer.onEntries(topic);
    }

    void redefined(Topic topic) throws IOException {
        changed(topic);
        observer.onTopics();
    }

    /** Makes a leased entry visible, or a dead letter. */
    void endLease(Topic topic, Lease lease) throws IOException {
        if (!retire(topic, lease)) {
            topic.fifo().giveBack(lease.position());
        }
    }

    /** Moves an entry that has had all its receives, and tells whether it did. */
    boolean retire(Topic topic, Lease lease) throws IOException {
        return lease.receives() >= topic.settings().maxReceives() && deadLetter(topic, lease.position());
    }

    /** Moves an entry as it is, unless the dead-letter topic is missing or has no room. */
    boolean deadLetter(Topic topic, long position) throws IOException {
        Topic target = topics.get(topic.settings().deadLetterTopic());
        if (target == null || target.equals(topic)) {
            return false;
        }
        int size = topic.fifo().row().storedSize(position);
        if (size > target.settings().quotaBytes() || target.refuses(size)) {
            return false;
        }
        target.append(topic.fifo().row().read(position), now());
        topic.remove(position, Total.DEAD_LETTERED);
        changed(target);
        return true;
    }

    private void sweep(Topic topic) throws IOException {
        topic.expire(now());
        for (Lease lease; (lease = topic.fifo().firstLeaseToEnd()) != null && lease.end() <= now(); ) {
            endLease(topic, lease);
        }
    }
}
