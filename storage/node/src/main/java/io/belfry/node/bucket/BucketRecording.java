package io.belfry.node.bucket;

import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.TreeNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;

/** Turns what one commit did to one bucket into records, by the bindings and settings of that moment. For one thread at a time. */
final class BucketRecording {
    /** An upper bound on a record's size, not counting its names and the object's own data. */
    private static final int FIXED_BYTES = 1024;

    /** The most bytes that a character takes in a record. */
    private static final int ESCAPE_BYTES = 6;

    private record Target(BucketRule rule, Topic topic, String opaqueData) {}

    private final String bucket;
    private final long revision;
    private final long wallMillis;
    private final int level;

    /** How the bucket's node differs. Its children can be read again after later commits, and its figures are the same on every replica. */
    private final Delta delta;

    private final List<Target> targets;
    private final Iterator<Map.Entry<String, Delta>> unrecorded;

    BucketRecording(TopicsState state, long revision, int level, Bucket bucket, Delta delta) {
        this.level = level;
        this.bucket = bucket.name();
        this.revision = revision;
        this.wallMillis = state.clock().wall();
        this.delta = delta;
        this.unrecorded = delta.children();
        this.targets = bucket.rules().stream()
                .map(rule -> {
                    Topic topic = state.require(rule.binding().topic());
                    try {
                        return new Target(
                                rule, state.inletOf(topic), topic.settings().opaqueData());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .toList();
    }

    /** No less than its number of records. */
    long atMost() {
        return (long) delta.childCount() * targets.size();
    }

    /** About how many bytes of the old tree it keeps in the heap. */
    long displaced() {
        return delta.weight();
    }

    Stream<Topic> topics() {
        return targets.stream().map(Target::topic);
    }

    /** Reports the exact size of each record for a topic that rejects when full. Records are built and discarded, to save memory. */
    void measure(ObjLongConsumer<Topic> sizes) {
        List<Target> rejecting = targets.stream()
                .filter(target -> target.topic().settings().rejects())
                .toList();
        if (!rejecting.isEmpty()) {
            delta.children()
                    .forEachRemaining(child -> make(
                            child,
                            rejecting,
                            (topic, content) -> sizes.accept(topic, StoredEntry.storedSize(content))));
        }
    }

    /** Reports, for each binding, an upper bound on the total size of its records, without building any. */
    void estimate(ObjLongConsumer<Topic> sizes) {
        long weight = TreeNode.weightOf(delta.before()) + TreeNode.weightOf(delta.after());
        for (Target target : targets) {
            long names = 3L * bucket.length()
                    + target.rule().binding().id().length()
                    + target.opaqueData().length();
            sizes.accept(
                    target.topic(), delta.childCount() * (FIXED_BYTES + ESCAPE_BYTES * names) + ESCAPE_BYTES * weight);
        }
    }

    boolean isDone() {
        return !unrecorded.hasNext();
    }

    /** Appends the records of the next object, and returns how many bindings it has tried. */
    int step(TopicsState state) {
        make(unrecorded.next(), targets, (topic, content) -> {
            try {
                if (state.find(topic.name(), topic.incarnation()) != null) {
                    topic.append(content, wallMillis, state.now());
                    state.changed(topic);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return targets.size();
    }

    private void make(Map.Entry<String, Delta> child, List<Target> chosen, BiConsumer<Topic, byte[]> to) {
        ObjectChange change = new ObjectChange(bucket, revision, child.getKey(), child.getValue());
        for (Target target : chosen) {
            if (target.rule().passes(change)) {
                to.accept(
                        target.topic(),
                        MessageCodec.ofJson(
                                change.record(target.rule().binding(), target.opaqueData(), wallMillis, level)));
            }
        }
    }
}
