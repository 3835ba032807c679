package io.belfry.node.bucket;

import io.belfry.topic.state.Push;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import io.belfry.tree.state.TreeChange;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

/**
 * Appends the records of commits. Those of a large commit are appended over later ticks, so that other commits need not
 * wait for them; their topics keep room for them, and later records for those topics go behind them. Every replica does
 * the same, so the figures here are part of the format. No snapshot is taken while any wait. For one thread at a time.
 */
final class RecordingQueue {
    /** How many records are made in one step. */
    private static final int STEP = 512;

    /** How many waiting records a commit appends when it queues behind others, so that the queue drains however many commits come. */
    private static final int HELP = 64;

    /** The heap that waiting commits after the first may retain. A commit that would exceed it is recorded at once. */
    private static final int DISPLACED_BYTES = 16 << 20;

    private record Waiting(
            long revision, boolean large, List<BucketRecording> buckets, Map<Topic, Long> room, long displaced) {}

    private final TopicsState state;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Map<Topic, Integer> awaited = new HashMap<>();
    private long displaced;

    RecordingQueue(TopicsState state) {
        this.state = state;
    }

    /** Takes all of a commit's records, or none and says why. */
    Optional<String> follow(TreeChange commit, Buckets all, int level) {
        List<BucketRecording> buckets = all.recordingsOf(commit, state, level);
        boolean large =
                level > 1 && buckets.stream().mapToLong(BucketRecording::atMost).sum() > STEP;
        boolean behind = buckets.stream().flatMap(BucketRecording::topics).anyMatch(awaited::containsKey);
        if ((large || behind) && defer(commit.after().revision(), large, buckets)) {
            advance(behind ? HELP : 0);
            return Optional.empty();
        }
        advance(behind ? Long.MAX_VALUE : 0);
        return appendAtOnce(buckets);
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /**
     * Whether that commit's records may still be waiting. True for the last waiting commit only if it is large, and for every earlier
     * revision from the first waiting one on, whether or not it has records.
     */
    boolean isUnderWay(long revision) {
        Waiting last = waiting.peekLast();
        return last != null
                && (last.revision() <= revision
                        ? last.revision() == revision && last.large()
                        : waiting.getFirst().revision() <= revision);
    }

    void onTick() {
        advance(STEP);
    }

    private boolean defer(long revision, boolean large, List<BucketRecording> buckets) {
        Map<Topic, Long> room = new HashMap<>();
        buckets.stream().flatMap(BucketRecording::topics).forEach(topic -> room.put(topic, 0L));
        ObjLongConsumer<Topic> need = (topic, bytes) -> room.merge(topic, bytes, Long::sum);
        buckets.forEach(large ? bucket -> bucket.estimate(need) : bucket -> bucket.measure(need));
        long more = waiting.isEmpty()
                ? 0
                : buckets.stream().mapToLong(BucketRecording::displaced).sum();
        if (displaced + more > DISPLACED_BYTES
                || room.entrySet().stream()
                        .anyMatch(each -> each.getValue() > 0 && each.getKey().refuses(each.getValue()))) {
            return false;
        }
        displaced += more;
        room.forEach((topic, bytes) -> {
            topic.reserve(bytes);
            awaited.merge(topic, 1, Integer::sum);
        });
        waiting.add(new Waiting(revision, large, buckets, room, more));
        return true;
    }

    private void advance(long records) {
        for (long left = records; left > 0 && !waiting.isEmpty(); ) {
            Waiting first = waiting.getFirst();
            for (BucketRecording bucket : first.buckets()) {
                while (left > 0 && !bucket.isDone()) {
                    left -= bucket.step(state);
                }
            }
            if (first.buckets().stream().allMatch(BucketRecording::isDone)) {
                waiting.removeFirst();
                displaced -= first.displaced();
                first.room().forEach((topic, bytes) -> {
                    topic.reserve(-bytes);
                    awaited.computeIfPresent(topic, (same, count) -> count == 1 ? null : count - 1);
                });
            }
        }
    }

    private Optional<String> appendAtOnce(List<BucketRecording> buckets) {
        Map<Topic, LongSummaryStatistics> needed = new TreeMap<>(Comparator.comparing(Topic::name));
        buckets.forEach(bucket ->
                bucket.measure((topic, bytes) -> needed.computeIfAbsent(topic, unused -> new LongSummaryStatistics())
                        .accept(bytes)));
        for (Map.Entry<Topic, LongSummaryStatistics> need : needed.entrySet()) {
            Topic topic = need.getKey();
            if (topic.refuses(need.getValue().getSum())) {
                topic.count(Total.REJECTED, need.getValue().getCount());
                return Optional.of("A bucket's changes cannot be recorded. " + Push.fullness(topic));
            }
        }
        for (BucketRecording bucket : buckets) {
            while (!bucket.isDone()) {
                bucket.step(state);
            }
        }
        return Optional.empty();
    }
}
