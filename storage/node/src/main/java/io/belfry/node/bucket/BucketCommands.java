package io.belfry.node.bucket;

import io.belfry.api.data.DataSnapshot;
import io.belfry.log.internal.StateMachine;
import io.belfry.topic.state.TopicResult;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The commands that name buckets and bind them to topics. They share the topic commands' range of tags and result format. */
public final class BucketCommands {
    private static final int NAME = 76;
    private static final int FORGET = 77;
    private static final int BIND = 78;
    private static final int UNBIND = 79;

    private BucketCommands() {}

    /** A command that changes the buckets. */
    public sealed interface BucketCommand extends StateMachine.Image {
        /**
         * Has the same effect and result on every replica.
         *
         * @throws QueueException to refuse it
         */
        long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic);
    }

    public static boolean isOne(byte[] command) {
        return command.length > 0 && command[0] >= NAME && command[0] <= UNBIND;
    }

    static BucketCommand decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        return switch (in.readByte()) {
            case NAME -> new Name(Bucket.read(in));
            case FORGET -> new Forget(in.readUTF());
            case BIND -> new Bind(in.readUTF(), in.readBoolean(), Bucket.readRules(in));
            default -> new Unbind(in.readUTF(), in.readUTF());
        };
    }

    /** Gives a path a name, which keeps its bindings. */
    public record Name(Bucket bucket) implements BucketCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(NAME);
            bucket.write(out);
        }

        @Override
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            buckets.name(bucket);
            return TopicResult.NOTHING;
        }
    }

    /** Answers whether the bucket had a name or bindings. */
    public record Forget(String bucket) implements BucketCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(FORGET);
            out.writeUTF(bucket);
        }

        @Override
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            return TopicResult.of(buckets.forget(bucket));
        }
    }

    /**
     * Adds bindings.
     *
     * @param alone whether all earlier ones go, and not only those with the same ids
     */
    public record Bind(String bucket, boolean alone, List<BucketRule> rules) implements BucketCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(BIND);
            out.writeUTF(bucket);
            out.writeBoolean(alone);
            Bucket.writeRules(out, rules);
        }

        @Override
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            Bucket bound = buckets.require(bucket, trees);
            rules.forEach(rule -> requireTopic.accept(rule.binding().topic()));
            buckets.bind(bound, rules, alone);
            return TopicResult.NOTHING;
        }
    }

    /** Answers whether there was such a binding. */
    public record Unbind(String bucket, String id) implements BucketCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(UNBIND);
            out.writeUTF(bucket);
            out.writeUTF(id);
        }

        @Override
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            return TopicResult.of(buckets.unbind(buckets.require(bucket, trees), id));
        }
    }
}
