package io.belfry.node;

import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.StateFiles;
import io.belfry.log.internal.StateMachine;
import io.belfry.node.bucket.BucketCommands;
import io.belfry.node.bucket.BucketMachine;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicMachine;
import io.belfry.tree.state.TreeMachine;
import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** All that the shard replicates, as one machine. Until the topics have had a command, its snapshot is that of the trees alone. */
public record ShardMachine(TreeMachine trees, TopicMachine topics, BucketMachine buckets) implements StateMachine {
    private static final int WITH_TOPICS = 2;

    public static ShardMachine of(TreeMachine trees, TopicMachine topics) {
        return new ShardMachine(trees, topics, new BucketMachine(trees, topics));
    }

    /** Whether a commit's records were still being appended when its step ended. One more byte after its revision says so. */
    static boolean isUnfinished(byte[] result) {
        return result[0] == 0 && result.length > 1 + Long.BYTES;
    }

    @Override
    public byte[] apply(byte[] command) throws IOException {
        if (command.length > 0 && command[0] >= TopicCommand.FIRST_TAG) {
            return BucketCommands.FORMS.has(command[0]) ? buckets.apply(command) : topics.apply(command);
        }
        long before = trees.revision();
        byte[] result = trees.apply(command, buckets::follow);
        return trees.revision() != before && buckets.isRecording(trees.revision())
                ? Arrays.copyOf(result, result.length + 1)
                : result;
    }

    @Override
    public boolean canCapture() {
        return !buckets.isRecording();
    }

    @Override
    public boolean needsTime(byte[] command) {
        return topics.needsTime(command);
    }

    @Override
    public void advance(LeaderTime time) {
        topics.advance(time);
    }

    @Override
    public StateFiles files() {
        return topics.files();
    }

    @Override
    public Image capture() {
        if (topics.isEmpty()) {
            return trees.capture();
        }
        List<Image> images = List.of(trees.capture(), topics.capture(), buckets.capture());
        return out -> {
            out.writeByte(WITH_TOPICS);
            for (Image image : images) {
                image.write(out);
            }
        };
    }

    @Override
    public void restore(DataInput in) throws IOException {
        int version = in.readByte();
        if (version != WITH_TOPICS) {
            trees.restore(version, in);
            resetTopics();
            return;
        }
        trees.restore(in);
        synchronized (topics) {
            topics.restore(in);
            buckets.restore(in);
        }
    }

    @Override
    public void reset() {
        trees.reset();
        resetTopics();
    }

    @Override
    public long revision() {
        return trees.revision();
    }

    private void resetTopics() {
        synchronized (topics) {
            topics.reset();
            buckets.reset();
        }
    }
}
