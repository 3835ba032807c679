package io.belfry.node.bucket;

import io.belfry.api.data.DataSnapshot;
import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.StateMachine;
import io.belfry.node.bucket.BucketCommands.BucketCommand;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicResult;
import io.belfry.topic.state.TopicsState;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeMachine;
import java.io.DataInput;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** The replicated state of the buckets. It appends to topics, and so is guarded by their machine's lock. */
public final class BucketMachine {
    private final TreeMachine trees;
    private final TopicMachine topics;
    private Buckets buckets = new Buckets();
    private RecordingQueue recordings;
    private volatile Runnable onRecording = () -> {};

    public BucketMachine(TreeMachine trees, TopicMachine topics) {
        this.trees = trees;
        this.topics = topics;
        this.recordings = topics.look(RecordingQueue::new);
        topics.observe(new TopicsState.Observer() {
            @Override
            public void onDeleted(String topic) {
                buckets.unbindTopic(topic);
            }

            @Override
            public void onTick() {
                recordings.onTick();
            }
        });
    }

    public byte[] apply(byte[] bytes) throws IOException {
        BucketCommand command = BucketCommands.FORMS.decode(bytes);
        return topics.change(state -> answer(command, buckets, trees.trees(), state::require));
    }

    /**
     * Appends a commit's S3 event records to the bound topics; from log level 2 on, it may queue them for later ticks instead. If a topic
     * has no room, it appends none and returns why the commit must fail.
     */
    public Optional<String> follow(TreeChange commit) {
        if (!topics.hasTopics()) {
            return Optional.empty();
        }
        return topics.change(state -> {
            Optional<String> refusal = recordings.follow(commit, buckets, trees.level());
            if (!recordings.isEmpty()) {
                onRecording.run();
            }
            return refusal;
        });
    }

    /** Whether records wait for ticks to append them. */
    public boolean isRecording() {
        return topics.look(state -> !recordings.isEmpty());
    }

    /** Whether this commit was too large to record in one step, and has not been recorded to its end. */
    public boolean isRecording(long revision) {
        return topics.look(state -> recordings.isUnderWay(revision));
    }

    public StateMachine.Image capture() {
        byte[] bytes = topics.look(state -> ((StateMachine.Image) buckets::write).toBytes());
        return out -> out.write(bytes);
    }

    /** After the topics have been reset or restored. */
    public void reset() {
        topics.change(state -> {
            buckets = new Buckets();
            recordings = new RecordingQueue(state);
            return buckets;
        });
    }

    public void restore(DataInput in) throws IOException {
        synchronized (topics) {
            reset();
            buckets.restore(in);
        }
    }

    /** Tells a listener, which must not block, of each commit that leaves records waiting. */
    void onRecording(Runnable listener) {
        onRecording = listener;
    }

    /** Only under the topics' lock. */
    Buckets buckets() {
        return buckets;
    }

    DataSnapshot trees() {
        return trees.trees();
    }

    static byte[] answer(BucketCommand command, Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
        try {
            return TopicResult.done(command.apply(buckets, trees, requireTopic));
        } catch (QueueException refusal) {
            return TopicResult.refused(refusal);
        }
    }
}
