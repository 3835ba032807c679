package io.belfry.node.bucket;

import io.belfry.api.data.DataSnapshot;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.state.TopicsState;
import io.belfry.tree.state.TreeChange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The buckets that have a name or bindings. It is replicated state. For one thread at a time. */
public final class Buckets {
    private static final int MAX_BUCKETS = 1000;
    private static final int MAX_RULES_OF_ONE = 100;
    private static final int MAX_RULES = 2000;

    private final Map<String, Bucket> buckets = new TreeMap<>();

    public void restore(DataInput in) throws IOException {
        Bucket.FORM.readAll(in).forEach(this::keep);
    }

    public void write(DataOutput out) throws IOException {
        Bucket.FORM.writeAll(out, buckets.values());
    }

    public List<Bucket> all() {
        return List.copyOf(buckets.values());
    }

    public Bucket require(String name, DataSnapshot trees) {
        Bucket bucket = buckets.get(name);
        if (bucket != null) {
            return bucket;
        }
        bucket = Bucket.topLevel(name);
        if (trees.read(bucket.store(), bucket.path()).isEmpty()) {
            throw new QueueException(
                    Reason.NO_SUCH_BUCKET,
                    "There is no bucket " + name + ". Put a node at " + bucket.path()
                            + " in config, or give a path that name with belfry:bucket-name.");
        }
        return bucket;
    }

    public void name(Bucket named) {
        Bucket old = buckets.get(named.name());
        put(old == null ? named : named.with(old.rules()));
    }

    public boolean forget(String name) {
        return buckets.remove(name) != null;
    }

    /** Adds rules in place of those with their ids, or of all. */
    public void bind(Bucket bucket, List<BucketRule> added, boolean alone) {
        Map<String, BucketRule> rules = new LinkedHashMap<>();
        Stream.concat(alone ? Stream.empty() : bucket.rules().stream(), added.stream())
                .forEach(rule -> rules.put(rule.binding().id(), rule));
        int others =
                buckets.values().stream().mapToInt(each -> each.rules().size()).sum()
                        - bucket.rules().size();
        if (rules.size() > MAX_RULES_OF_ONE || others + rules.size() > MAX_RULES) {
            throw new QueueException(
                    Reason.LIMIT,
                    "A bucket has at most " + MAX_RULES_OF_ONE + " bindings, and all buckets together " + MAX_RULES
                            + ".");
        }
        put(bucket.with(List.copyOf(rules.values())));
    }

    public boolean unbind(Bucket bucket, String id) {
        Bucket rest = bucket.without(binding -> binding.id().equals(id));
        keep(rest);
        return rest.rules().size() < bucket.rules().size();
    }

    public void unbindTopic(String topic) {
        all().forEach(bucket -> keep(bucket.without(binding -> binding.topic().equals(topic))));
    }

    /** Starts a recording for each bucket with bindings whose objects a commit changes, by name. */
    List<BucketRecording> recordingsOf(TreeChange commit, TopicsState state, int level) {
        List<BucketRecording> recordings = new ArrayList<>(0);
        for (Bucket bucket : buckets.values()) {
            if (!bucket.rules().isEmpty()) {
                commit.deltaAt(bucket.store(), bucket.path())
                        .ifPresent(delta -> recordings.add(
                                new BucketRecording(state, commit.after().revision(), level, bucket, delta)));
            }
        }
        return recordings;
    }

    private void put(Bucket bucket) {
        if (buckets.size() >= MAX_BUCKETS && !buckets.containsKey(bucket.name())) {
            throw new QueueException(Reason.LIMIT, "There are already " + MAX_BUCKETS + " buckets. Forget one first.");
        }
        keep(bucket);
    }

    private void keep(Bucket bucket) {
        if (bucket.named() || !bucket.rules().isEmpty()) {
            buckets.put(bucket.name(), bucket);
        } else {
            buckets.remove(bucket.name());
        }
    }
}
