package io.belfry.topic.catalogue;

import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.LogSettings;
import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The shards other than the default one. A change that is refused throws a {@link QueueException}. For one thread at a time. */
public final class ShardCatalogue {
    static final int MAX_SHARDS = 128;

    /** How many deleted shards are remembered, so that a member which was away removes its replicas of them. */
    private static final int REMEMBERED = 256;

    private final Map<String, Shard> shards = new TreeMap<>();
    private final Map<String, DefinitionFeed> feeds = new HashMap<>();
    private final List<Shard> deleted = new ArrayList<>();
    private final Set<String> drained = new TreeSet<>();

    /** The members that have had their share of the replicas. */
    private final Set<String> filled = new TreeSet<>();

    private long lastId;

    /** How many topics each shard has, the default one too. Not stored, since the topics tell it. */
    private final Map<String, Integer> topics = new HashMap<>();

    public void restore(DataInput in) throws IOException {
        lastId = in.readLong();
        for (Shard shard : Shard.FORM.readAll(in)) {
            DefinitionFeed feed = new DefinitionFeed();
            feed.restore(in);
            shards.put(shard.name(), shard);
            feeds.put(shard.name(), feed);
        }
        deleted.addAll(Shard.FORM.readAll(in));
        drained.addAll(StoredForm.TEXT.readAll(in));
        filled.addAll(StoredForm.TEXT.readAll(in));
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(lastId);
        Shard.FORM.writeAll(out, shards.values());
        for (String name : shards.keySet()) {
            feedOf(name).write(out);
        }
        Shard.FORM.writeAll(out, deleted);
        StoredForm.TEXT.writeAll(out, drained);
        StoredForm.TEXT.writeAll(out, filled);
    }

    /** Whether it has nothing to store. */
    public boolean isEmpty() {
        return shards.isEmpty() && deleted.isEmpty() && drained.isEmpty();
    }

    /** By name. Only to be read. */
    public Collection<Shard> shards() {
        return shards.values();
    }

    public List<Shard> deleted() {
        return List.copyOf(deleted);
    }

    /** The members that get no new replica. */
    public Set<String> drained() {
        return Set.copyOf(drained);
    }

    public Optional<Shard> find(String name) {
        return Optional.ofNullable(shards.get(name));
    }

    public Shard require(String name) {
        return find(name)
                .orElseThrow(() -> invalid(
                        name.equals(LogSettings.DEFAULT_SHARD)
                                ? "Every member holds the shard default. Change its voters with belfry:voter-add and belfry:voter-remove."
                                : "There is no shard " + name + ". See belfry:shards."));
    }

    public DefinitionFeed feedOf(String shard) {
        return requireNonNull(feeds.get(shard));
    }

    /** Those of these shards that have yet to take a topic's latest definition, or its deletion. */
    public List<String> behind(String topic, Collection<String> among) {
        return among.stream()
                .filter(shard ->
                        feeds.containsKey(shard) && feedOf(shard).pending().containsKey(topic))
                .toList();
    }

    /** The same among all shards. */
    public List<String> behind(String topic) {
        return behind(topic, shards.keySet());
    }

    public int topicsOn(String shard) {
        return topics.getOrDefault(shard, 0);
    }

    /** Counts a topic that has come to some shards or, with -1, left them. */
    public void count(List<String> holders, int change) {
        holders.forEach(shard -> topics.merge(shard, change, Integer::sum));
    }

    /** Adds a shard on these members. It may have fewer than {@code size} at first. */
    void add(String name, List<String> replicas, int size, boolean pinned, long nonce) {
        requireRoom(1);
        if (name.equalsIgnoreCase(LogSettings.DEFAULT_SHARD) || isTaken(name)) {
            throw invalid("There is a shard " + name + " already. Choose another name.");
        }
        lastId = 31 * lastId + nonce + 1;
        shards.put(name, new Shard(name, lastId, size, pinned, List.of(), List.of()).on(replicas));
        feeds.put(name, new DefinitionFeed());
    }

    /** Some file systems take two folders for one whose names differ only in case. */
    boolean isTaken(String name) {
        return shards.keySet().stream().anyMatch(name::equalsIgnoreCase);
    }

    void requireRoom(int more) {
        if (shards.size() + more > MAX_SHARDS) {
            throw new QueueException(
                    Reason.LIMIT, "A cluster has at most " + MAX_SHARDS + " shards beside default. Delete one first.");
        }
    }

    void replace(Shard shard) {
        shards.put(shard.name(), shard);
    }

    /** To be changed by the planner alone. */
    Set<String> filled() {
        return filled;
    }

    void setDrained(String member, boolean isDrained) {
        if (isDrained) {
            drained.add(member);
            filled.remove(member);
        } else {
            drained.remove(member);
        }
    }

    /** Returns whether there was such a shard. */
    public boolean delete(String name) {
        if (name.equals(LogSettings.DEFAULT_SHARD)) {
            throw invalid("The shard default holds the trees and the catalogue, and cannot be deleted.");
        }
        if (topicsOn(name) > 0) {
            throw invalid("The shard " + name + " has " + topicsOn(name) + (topicsOn(name) == 1 ? " topic" : " topics")
                    + ". Delete those first; belfry:topics shows which.");
        }
        Shard gone = shards.remove(name);
        if (gone != null) {
            feeds.remove(name);
            topics.remove(name);
            deleted.add(gone);
            deleted.subList(0, Math.max(0, deleted.size() - REMEMBERED)).clear();
        }
        return gone != null;
    }

    /** A shard's leader says that exactly these members vote. */
    public void settle(String name, long id, List<String> voters) {
        find(name)
                .filter(shard -> shard.id() == id && shard.replicas().equals(voters))
                .ifPresent(shard -> replace(new Shard(name, id, shard.size(), shard.pinned(), voters, voters)));
    }

    static QueueException invalid(String message) {
        return new QueueException(Reason.INVALID, message);
    }
}
