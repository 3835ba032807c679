package io.belfry.node.bucket;

import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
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
    private final ChangedObjects children;
    private final List<Target> targets;
    private final Iterator<ChangedObjects.Child> unrecorded;

    BucketRecording(TopicsState state, long revision, Bucket bucket, ChangedObjects children) {
        this.bucket = bucket.name();
        this.revision = revision;
        this.wallMillis = state.clock().wall();
        this.children = children;
        this.unrecorded = children.iterator();
        this.targets = bucket.rules().stream()
                .map(rule -> {
                    Topic topic = state.require(rule.binding().topic());
                    return new Target(rule, topic, topic.settings().opaqueData());
                })
                .toList();
    }

    /** No less than its number of records. */
    long atMost() {
        return (long) children.atMost() * targets.size();
    }

    long displaced() {
        return children.displaced();
    }

    Stream<Topic> topics() {
        return targets.stream().map(Target::topic);
    }

    /** Reports the exact size of each record for a topic that rejects when full. Records are built and discarded, to save memory. */
    void measure(ObjLongConsumer<Topic> sizes) {
        List<Target> rejecting = targets.stream()
                .filter(target -> target.topic().settings().rejects())
                .toList();
        for (ChangedObjects.Child child : rejecting.isEmpty() ? List.<ChangedObjects.Child>of() : children) {
            make(child, rejecting, (topic, content) -> sizes.accept(topic, StoredEntry.storedSize(content)));
        }
    }

    /** Reports, for each binding, an upper bound on the total size of its records, without building any. */
    void estimate(ObjLongConsumer<Topic> sizes) {
        for (Target target : targets) {
            long names = 3L * bucket.length()
                    + target.rule().binding().id().length()
                    + target.opaqueData().length();
            sizes.accept(
                    target.topic(),
                    children.atMost() * (FIXED_BYTES + ESCAPE_BYTES * names) + ESCAPE_BYTES * children.weight());
        }
    }

    boolean isDone() {
        return !unrecorded.hasNext();
    }

    /** Appends the records of the next object, and returns how many bindings it has tried. */
    int step(TopicsState state) {
        make(unrecorded.next(), targets, (topic, content) -> {
            try {
                if (topic.equals(state.find(topic.name()))) {
                    topic.append(content, wallMillis, state.now());
                    state.changed(topic);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return targets.size();
    }

    private void make(ChangedObjects.Child child, List<Target> chosen, BiConsumer<Topic, byte[]> to) {
        ObjectChange change = new ObjectChange(bucket, revision, child);
        for (Target target : chosen) {
            if (target.rule().passes(change)) {
                to.accept(
                        target.topic(),
                        MessageCodec.ofJson(change.record(target.rule().binding(), target.opaqueData(), wallMillis)));
            }
        }
    }
}
