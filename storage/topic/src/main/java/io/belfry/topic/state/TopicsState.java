package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.catalogue.ShardCatalogue;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.segment.SegmentStore;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is replicated of the topics. For one thread at a time; only the one that applies the log may change it. */
public final class TopicsState {
    static final StoredForm<byte[]> BYTES = StoredForm.bytes(ReplicatedLog.MAX_COMMAND_BYTES);

    private static final int LATEST_VERSION = 3;

    /** A placed shard has its topics' ids from the catalogue, so it numbers its outboxes from here. */
    private static final long OWN_IDS = 100_000_000_000_000_000L;

    /** Told of changes on the thread that applies them. No method blocks. */
    public interface Observer {
        /** A topic's entries or leases may have changed. */
        default void onEntries(Topic topic) {}

        /** Topics, their consumers, settings or bindings have changed. */
        default void onTopics() {}

        default void onDeleted(String topic) {}

        /** A topic's shards have taken its definition or its deletion, or are to take it again. */
        default void onRerouted(String topic) {}

        /** Shards have come or gone, or their replicas should. */
        default void onCatalogue() {}

        /** A tick is being applied. The observer may append entries as part of it. */
        default void onTick() {}
    }

    private final SegmentStore store;

    private final List<Observer> observers;
    private final NavigableMap<String, Topic> topics = new TreeMap<>();

    private final Map<String, TopicConsumer> consumers = new HashMap<>();
    private final LogClock clock = new LogClock();
    private final TopicIndexes indexes = new TopicIndexes();
    private final ShardCatalogue catalogue = new ShardCatalogue();
    private final Outboxes outboxes = new Outboxes(this);

    /** On a placed shard: the token of the last definitions that it has taken. */
    private long syncToken;

    private byte[] secret = {};
    private long lastId;

    /** The version of its snapshots, as in {@link TopicForm}. */
    private int version = 1;

    /** Not replicated: sweeping early changes nothing. */
    private long due = Long.MAX_VALUE;

    TopicsState(SegmentStore store, List<Observer> observers) {
        this.store = store;

        this.observers = observers;
    }

    void restore(DataInput in) throws IOException {
        version = in.readByte();
        if (version < 1 || version > LATEST_VERSION) {
            throw StateMachine.refusal("Its topics were written by a later release. Upgrade this member.");
        }
        clock.restore(in);
        secret = BYTES.read(in);
        lastId = in.readLong();
        for (Topic topic : topicForm().readAll(in)) {
            topics.put(topic.name(), topic);
            topic.consumers().forEach(consumer -> consumers.put(consumer.name(), consumer));
            if (version == 1) {
                topic.log().assumePushedBy(clock.wall());
            }
        }
        if (version > 2) {
            syncToken = in.readLong();
            catalogue.restore(in);
            topicForm().readAll(in).forEach(outboxes::add);
        }
        for (Topic topic : topics.values()) {
            catalogue.count(topic.shards(), 1);
            indexes.put(topic);
            indexes.put(routeOf(topic));
        }

        due = 0;
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(version);
        clock.write(out);
        BYTES.write(out, secret);
        out.writeLong(lastId);
        topicForm().writeAll(out, topics.values());
        if (version > 2) {
            out.writeLong(syncToken);
            catalogue.write(out);
            topicForm().writeAll(out, outboxes.all());
        }
    }

    public Collection<Topic> topics() {
        return topics.values();
    }

    public Collection<Topic> topicsAfter(String name) {
        return topics.tailMap(name, false).values();
    }

    public @Nullable Topic find(String name) {
        return topics.get(name);
    }

    /** A topic or an outbox. Null if that has been deleted, even if another has its name now. */
    public @Nullable Topic find(String name, long incarnation) {
        Topic topic = topics.get(name);
        topic = topic != null && topic.incarnation() == incarnation ? topic : outboxes.find(name);
        return topic != null && topic.incarnation() == incarnation ? topic : null;
    }

    /** Whether its segments can be read, which they cannot while the replica is stopped or being loaded. */
    public boolean hasFiles() {
        return store.isOpen();
    }

    public TopicIndexes indexes() {
        return indexes;
    }

    /** Empty on a placed shard. */
    public ShardCatalogue catalogue() {
        return catalogue;
    }

    public Outboxes outboxes() {
        return outboxes;
    }

    /** Where this shard appends what it makes for a topic that it defines: the topic, or else its outbox. */
    public Topic inletOf(Topic topic) throws IOException {
        return topic.isHeld() ? topic : outboxes.open(topic.name(), topic);
    }

    public Topic require(String name) {
        Topic topic = topics.get(name);
        if (topic == null) {
            TopicConsumer consumer = consumers.get(name);
            throw new QueueException(
                    Reason.NO_SUCH_TOPIC,
                    "There is no topic " + name
                            + (consumer == null
                                    ? "."
                                    : ", which is a consumer of the topic "
                                            + consumer.topic().name() + "."));
        }
        return topic;
    }

    /** In no order. */
    public Collection<TopicConsumer> consumers() {
        return consumers.values();
    }

    public @Nullable TopicConsumer findConsumer(String name) {
        return consumers.get(name);
    }

    /** Null if that consumer has been deleted or moved. */
    public @Nullable TopicConsumer findConsumer(String name, long incarnation) {
        TopicConsumer consumer = consumers.get(name);
        return consumer != null && consumer.incarnation() == incarnation ? consumer : null;
    }

    public TopicConsumer requireConsumer(String name) {
        TopicConsumer consumer = consumers.get(name);
        if (consumer == null) {
            require(name);
            throw new QueueException(
                    Reason.NO_SUCH_TOPIC, "The topic " + name + " has no default consumer. Name one of its consumers.");
        }
        return consumer;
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

    /** From now on a snapshot has version 2 at least. Every replica first forgets what one that was loaded from version 1 does not know. */
    void useLevelTwo() {
        if (version == 1) {
            version = 2;
            topics.values().forEach(topic -> topic.log().assumePushedBy(clock.wall()));
        }
    }

    void useShards() {
        useLevelTwo();
        version = LATEST_VERSION;
    }

    long syncToken() {
        return syncToken;
    }

    /** This is a placed shard, which takes some definitions. */
    void followCatalogue(long token) {
        useShards();
        syncToken = token;
        lastId = Math.max(lastId, OWN_IDS);
    }

    /** To be called after every change of the catalogue's shards. */
    void recatalogued() {
        if (!catalogue.isEmpty()) {
            useShards();
            observers.forEach(Observer::onCatalogue);
        }
    }

    SegmentStore store() {
        return store;
    }

    Topic create(String name, long nonce, byte[] firstSecret, TopicSettings settings, List<String> shards)
            throws IOException {
        if (secret.length == 0) {
            secret = firstSecret;
        }
        Topic topic = add(name, nextId(), nonce, clock.wall(), settings, shards);
        if (settings.hasDefaultConsumer()) {
            start(new TopicConsumer(topic, name, topic.incarnation(), clock.wall()), 0);
        }
        return topic;
    }

    /** Adds a topic that has no consumer yet. */
    Topic add(String name, long incarnation, long nonce, long created, TopicSettings settings, List<String> shards) {
        Topic topic = new Topic(name, incarnation, nonce, created, settings, store);
        topic.shards = shards.equals(TopicRoute.UNPLACED) ? TopicRoute.UNPLACED : shards;
        topics.put(name, topic);
        catalogue.count(shards, 1);
        return topic;
    }

    /** Also adds or removes its default consumer, as the settings say. */
    void configure(Topic topic, TopicSettings settings) throws IOException {
        TopicConsumer own = topic.defaultConsumer();
        if (own != null && !settings.hasDefaultConsumer()) {
            remove(own);
        }
        if (own == null && settings.hasDefaultConsumer()) {
            start(new TopicConsumer(topic, topic.name(), nextId(), clock.wall()), 0);
        }
        topic.configure(settings);
    }

    void start(TopicConsumer consumer, long position) throws IOException {
        consumers.put(consumer.name(), consumer);
        consumer.topic().start(consumer, position, now());
    }

    void remove(TopicConsumer consumer) throws IOException {
        consumers.remove(consumer.name());
        consumer.topic().remove(consumer);
    }

    boolean delete(String name) throws IOException {
        Topic topic = topics.remove(name);
        if (topic != null) {
            topic.consumers().forEach(consumer -> consumers.remove(consumer.name()));
            topic.clear();
            indexes.remove(topic);
            catalogue.count(topic.shards(), -1);
            if (topic.isPlaced()) {
                outboxes.delete(name);
                feed(topic);
            }
            observers.forEach(observer -> observer.onDeleted(name));
            observers.forEach(Observer::onTopics);
        }
        return topic != null;
    }

    void advance(LeaderTime stamp) throws IOException {
        clock.advance(stamp);
        if (clock.now() >= due) {
            due = Long.MAX_VALUE;
            sweepIfDue(topics.values());
            sweepIfDue(outboxes.all());
        }
    }

    /** To be called after every change of a topic's entries. */
    public void changed(Topic topic) throws IOException {
        indexes.onEntries(topic);
        topic.dueAt = topic.due(now());
        due = Math.min(due, topic.dueAt);
        observers.forEach(observer -> observer.onEntries(topic));
    }

    /** A topic's shards have taken its definition, or no longer have it. */
    void reroute(String name) {
        Topic topic = topics.get(name);
        if (topic != null) {
            indexes.put(routeOf(topic));
        }
        observers.forEach(observer -> observer.onRerouted(name));
    }

    void redefined(Topic topic) throws IOException {
        feed(topic);
        indexes.put(topic);
        indexes.put(routeOf(topic));
        changed(topic);
        observers.forEach(Observer::onTopics);
    }

    /** Makes a leased entry visible, or a dead letter. */
    void endLease(TopicConsumer consumer, Lease lease) throws IOException {
        if (!retire(consumer, lease)) {
            consumer.backlog().giveBack(lease.position());
        }
    }

    /** Moves an entry to the dead-letter topic if it has reached the maximum receive count. Returns whether it moved. */
    boolean retire(TopicConsumer consumer, Lease lease) throws IOException {
        return lease.receives() >= consumer.settings().maxReceives() && deadLetter(consumer, lease.position());
    }

    /** Moves an entry as it is, unless the dead-letter topic is missing or has no room. */
    boolean deadLetter(TopicConsumer consumer, long position) throws IOException {
        Topic source = consumer.topic();
        Topic target = deadLetterInletOf(consumer);
        if (target == null || target.equals(source)) {
            return false;
        }
        int size = source.log().storedSize(position);
        if (size > target.settings().quotaBytes() || target.refuses(size)) {
            return false;
        }
        target.append(source.log().read(position), now());
        consumer.remove(position, Total.DEAD_LETTERED);
        changed(target);
        return true;
    }

    /** A placed shard cannot know of topics elsewhere, so there a dead letter waits in its outbox while its topic is missing. */
    private @Nullable Topic deadLetterInletOf(TopicConsumer consumer) throws IOException {
        String name = consumer.settings().deadLetterTopic();
        Topic topic = topics.get(name);
        if (topic != null) {
            return inletOf(topic);
        }
        return isPlacedShard() && !name.isEmpty() && outboxes.hasRoomFor(name)
                ? outboxes.open(name, consumer.topic())
                : null;
    }

    private boolean isPlacedShard() {
        return lastId >= OWN_IDS;
    }

    private void feed(Topic topic) {
        topic.shards().stream()
                .filter(shard -> !shard.equals(LogSettings.DEFAULT_SHARD))
                .forEach(shard -> catalogue.feedOf(shard).add(topic.name()));
    }

    private TopicRoute routeOf(Topic topic) {
        return new TopicRoute(
                topic.name(),
                topic.incarnation(),
                topic.shards(),
                topic.isPlaced() ? catalogue.behind(topic.name(), topic.shards()) : List.of());
    }

    private void sweepIfDue(Collection<Topic> all) throws IOException {
        for (Topic topic : all) {
            if (topic.dueAt <= now()) {
                if (topic.due(now()) <= now()) {
                    sweep(topic);
                    observers.forEach(observer -> observer.onEntries(topic));
                }
                topic.dueAt = topic.due(now());
            }
            due = Math.min(due, topic.dueAt);
        }
    }

    private void sweep(Topic topic) throws IOException {
        topic.expire(now());
        for (TopicConsumer consumer : topic.consumers()) {
            for (Lease lease; (lease = consumer.backlog().firstLeaseToEnd()) != null && lease.end() <= now(); ) {
                endLease(consumer, lease);
            }
        }
    }

    private StoredForm<Topic> topicForm() {
        TopicForm form = new TopicForm(store, version);
        return new StoredForm<>(form::read, form::write);
    }
}
