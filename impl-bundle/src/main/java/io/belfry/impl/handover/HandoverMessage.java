package io.belfry.impl.handover;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.gossip.BucketVersion;
import io.belfry.impl.gossip.ClusterVersions;
import io.belfry.impl.routing.GroupKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What members tell each other about one group's handover. Any of it may be lost, so questions are repeated. */
sealed interface HandoverMessage {
    int QUESTION = 1;
    int ANSWER = 2;

    GroupKey group();

    byte[] encode();

    /** Returns null for a kind that only a later release knows. */
    static @Nullable HandoverMessage read(FrameReader in) {
        int kind = in.number(Integer.MAX_VALUE);
        if (kind != QUESTION && kind != ANSWER) {
            return null;
        }
        GroupKey group = new GroupKey(in.text(), in.text(), in.flag(), in.flag());
        return kind == QUESTION
                ? new Question(
                        group,
                        in.number(),
                        in.list(BucketVersion::read),
                        Set.copyOf(in.list(FrameReader::text)),
                        in.number())
                : new Answer(
                        group,
                        in.number(),
                        new Progress(in.number(), in.number(), in.number(), in.number()),
                        in.list(FrameReader::number));
    }

    private static FrameWriter begin(int kind, GroupKey group) {
        return new FrameWriter()
                .number(HandoverCoordinator.TOPIC)
                .number(kind)
                .text(group.name())
                .text(group.type())
                .flag(group.data())
                .flag(group.observers());
    }

    /** For each stage, the last of the asking member's changes that another member has taken that far. */
    record Progress(long seen, long flushed, long released, long gained) {
        static final Progress NONE = all(0);

        static Progress all(long change) {
            return new Progress(change, change, change, change);
        }

        Progress max(Progress other) {
            return new Progress(
                    Math.max(seen, other.seen),
                    Math.max(flushed, other.flushed),
                    Math.max(released, other.released),
                    Math.max(gained, other.gained));
        }
    }

    /**
     * Asks how far the receiver has taken a change.
     *
     * @param change the sender's own number for it
     * @param buckets the members that the sender reaches, in versions that include the change
     * @param hosts those of them that have an instance of the group
     * @param returned the change by which the receiver's instances came back after the sender had passed them over, or 0
     */
    record Question(GroupKey group, long change, List<BucketVersion> buckets, Set<String> hosts, long returned)
            implements HandoverMessage {
        /** Whether a member knows all that the sender did, and reaches the same instances. */
        boolean isSeenBy(ClusterVersions known, Set<String> knownHosts) {
            Set<String> common = new HashSet<>();
            for (BucketVersion theirs : buckets) {
                BucketVersion ours = known.buckets().get(theirs.member());
                if (ours != null && ours.incarnation() == theirs.incarnation()) {
                    if (ours.version() < theirs.version()) {
                        return false;
                    }
                    common.add(theirs.member());
                }
            }
            return common.containsAll(hosts) && common.containsAll(knownHosts);
        }

        @Override
        public byte[] encode() {
            FrameWriter out = begin(QUESTION, group).number(change).number(buckets.size());
            buckets.forEach(bucket -> bucket.write(out));
            out.number(hosts.size());
            hosts.stream().sorted().forEach(out::text);
            return out.number(returned).toByteArray();
        }
    }

    /**
     * Says how far the sender has come.
     *
     * @param version of the sender's bucket. The answer counts only where that is known, since a claim may have ended meanwhile.
     * @param blocked the numbers of its instances that have finished nothing for the absence limit
     */
    record Answer(GroupKey group, long version, Progress progress, List<Long> blocked) implements HandoverMessage {
        @Override
        public byte[] encode() {
            FrameWriter out = begin(ANSWER, group).number(version);
            out.number(progress.seen())
                    .number(progress.flushed())
                    .number(progress.released())
                    .number(progress.gained());
            out.number(blocked.size());
            blocked.forEach(out::number);
            return out.toByteArray();
        }
    }
}
