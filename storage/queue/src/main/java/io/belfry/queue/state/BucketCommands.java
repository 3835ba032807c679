package io.belfry.queue.state;

import io.belfry.api.data.DataSnapshot;
import io.belfry.queue.buckets.Bucket;
import io.belfry.queue.buckets.Rule;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** The commands that name buckets and bind them to topics. */
public final class BucketCommands {
    private BucketCommands() {}

    /** Gives a path a name, which keeps its bindings. */
    public record Name(Bucket bucket) implements Command {
        static final int TAG = 76;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(TAG);
            bucket.write(out);
        }

        @Override
        public boolean mayBeFirst() {
            return true;
        }

        @Override
        public long[] apply(QueueState state, DataSnapshot trees) {
            state.buckets().name(bucket);
            return Result.NOTHING;
        }
    }

    /** Answers whether the bucket had a name or bindings. */
    public record Forget(String bucket) implements Command {
        static final int TAG = 77;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(bucket);
        }

        @Override
        public long[] apply(QueueState state, DataSnapshot trees) {
            return Result.of(state.buckets().forget(bucket));
        }
    }

    /**
     * Adds bindings.
     *
     * @param alone whether all earlier ones go, and not only those with the same ids
     */
    public record Bind(String bucket, boolean alone, List<Rule> rules) implements Command {
        static final int TAG = 78;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(bucket);
            out.writeBoolean(alone);
            Bucket.writeRules(out, rules);
        }

        @Override
        public long[] apply(QueueState state, DataSnapshot trees) {
            Bucket bound = state.buckets().require(bucket, trees);
            rules.forEach(rule -> state.require(rule.binding().topic()));
            state.buckets().bind(bound, rules, alone);
            return Result.NOTHING;
        }
    }

    /** Answers whether there was such a binding. */
    public record Unbind(String bucket, String id) implements Command {
        static final int TAG = 79;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(TAG);
            out.writeUTF(bucket);
            out.writeUTF(id);
        }

        @Override
        public long[] apply(QueueState state, DataSnapshot trees) {
            return Result.of(state.buckets().unbind(state.buckets().require(bucket, trees), id));
        }
    }
}
