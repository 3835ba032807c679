package io.belfry.node.bucket;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.data.DataSnapshot;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.TaggedForms;
import io.belfry.topic.state.TopicResult;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The commands that name buckets and bind them to topics. They share the topic commands' range of tags and result format. */
public final class BucketCommands {
    public static final TaggedForms<BucketCommand> FORMS = new TaggedForms<BucketCommand>()
            .add(76, Name.class, Bucket.FORM)
            .add(77, Forget.class, TEXT)
            .add(78, Bind.class, TEXT, FLAG, BucketRule.FORM.list())
            .add(79, Unbind.class, TEXT, TEXT);

    private BucketCommands() {}

    /** A command that changes the buckets. */
    public sealed interface BucketCommand extends StateMachine.Image {
        /**
         * Has the same effect and result on every replica.
         *
         * @throws QueueException to refuse it
         */
        long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic);

        @Override
        default void write(DataOutput out) throws IOException {
            FORMS.write(out, this);
        }
    }

    /** Gives a path a name, which keeps its bindings. */
    public record Name(Bucket bucket) implements BucketCommand {

        @Override
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            buckets.name(bucket);
            return TopicResult.NOTHING;
        }
    }

    /** Answers whether the bucket had a name or bindings. */
    public record Forget(String bucket) implements BucketCommand {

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
        public long[] apply(Buckets buckets, DataSnapshot trees, Consumer<String> requireTopic) {
            return TopicResult.of(buckets.unbind(buckets.require(bucket, trees), id));
        }
    }
}
