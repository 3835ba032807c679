package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.segment.SegmentStore;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is replicated of the topics. For one thread at a time; only the one that applies the log may change it. */
public final class TopicsState {
    static final StoredForm<byte[]> BYTES = StoredForm.bytes(ReplicatedLog.MAX_COMMAND_BYTES);

    private static final int VERSION = 1;

    /** Told of changes on the thread that applies them. No method blocks. */
    public interface Observer {
        /** A topic's entries or leases may have changed. */
        default void onEntries(Topic topic) {}

        /** Topics, their settings or their bindings have changed. */
        default void onTopics() {}

        default void onDeleted(String topic) {}

        /** A tick is being applied. The observer may append entries as part of it. */
        default void onTick() {}
    }

    private final SegmentStore store;
    private final StoredForm<Topic> topicForm;
    private final List<Observer> observers;
    private final Map<String, Topic> topics = new TreeMap<>();

    private final LogClock clock = new LogClock();

    private byte[] secret = {};
    private long lastId;

    /** Not replicated: sweeping early changes nothing. */
    private long due = Long.MAX_VALUE;

    TopicsState(SegmentStore store, List<Observer> observers) {
        this.store = store;
        this.topicForm = new StoredForm<>(in -> Topic.read(in, store), (out, topic) -> topic.write(out));
        this.observers = observers;
    }

    void restore(DataInput in) throws IOException {
        int version = in.readByte();
        if (version != VERSION) {
            throw StateMachine.refusal("Its topics were written by a later release. Upgrade this member.");
        }
        clock.restore(in);
        secret = BYTES.read(in);
        lastId = in.readLong();
        topicForm.readAll(in).forEach(topic -> topics.put(topic.name(), topic));

        due = 0;
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(VERSION);
        clock.write(out);
        BYTES.write(out, secret);
        out.writeLong(lastId);
        topicForm.writeAll(out, topics.values());
    }

    public Collection<Topic> topics() {
        return topics.values();
    }

    public @Nullable Topic find(String name) {
        return topics.get(name);
    }

    /** Null if that topic has been deleted, even if another has its name now. */
    public @Nullable Topic find(String name, long incarnation) {
        Topic topic = topics.get(name);
        return topic != null && topic.incarnation() == incarnation ? topic : null;
    }

    public Topic require(String name) {
        Topic topic = topics.get(name);
        if (topic == null) {
            throw new QueueException(Reason.NO_SUCH_TOPIC, "There is no topic " + name + ".");
        }
        return topic;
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

    void tick() {
        observers.forEach(Observer::onTick);
    }

    public LogClock clock() {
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
            observers.forEach(observer -> observer.onDeleted(name));
            observers.forEach(Observer::onTopics);
        }
        return topic != null;
    }

    void advance(LeaderTime stamp) throws IOException {
        clock.advance(stamp);
        if (clock.now() >= due) {
            due = Long.MAX_VALUE;
            for (Topic topic : topics.values()) {
                if (topic.due(now()) <= now()) {
                    sweep(topic);
                    observers.forEach(observer -> observer.onEntries(topic));
                }
                due = Math.min(due, topic.due(now()));
            }
        }
    }

    /** To be called after every change of a topic's entries. */
    public void changed(Topic topic) throws IOException {
        due = Math.min(due, topic.due(now()));
        observers.forEach(observer -> observer.onEntries(topic));
    }

    void redefined(Topic topic) throws IOException {
        changed(topic);
        observers.forEach(Observer::onTopics);
    }

    /** Makes a leased entry visible, or a dead letter. */
    void endLease(Topic topic, Lease lease) throws IOException {
        if (!retire(topic, lease)) {
            topic.consumer().giveBack(lease.position());
        }
    }

    /** Moves an entry to the dead-letter topic if it has reached the maximum receive count. Returns whether it moved. */
    boolean retire(Topic topic, Lease lease) throws IOException {
        return lease.receives() >= topic.settings().maxReceives() && deadLetter(topic, lease.position());
    }

    /** Moves an entry as it is, unless the dead-letter topic is missing or has no room. */
    boolean deadLetter(Topic topic, long position) throws IOException {
        Topic target = topics.get(topic.settings().deadLetterTopic());
        if (target == null || target.equals(topic)) {
            return false;
        }
        int size = topic.log().storedSize(position);
        if (size > target.settings().quotaBytes() || target.refuses(size)) {
            return false;
        }
        target.append(topic.log().read(position), now());
        topic.remove(position, Total.DEAD_LETTERED);
        changed(target);
        return true;
    }

    private void sweep(Topic topic) throws IOException {
        topic.expire(now());
        for (Lease lease; (lease = topic.consumer().firstLeaseToEnd()) != null && lease.end() <= now(); ) {
            endLease(topic, lease);
        }
    }
}
