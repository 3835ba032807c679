package io.belfry.topic.replica;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.model.internal.StoredForm;
import io.belfry.model.internal.TaggedForms;
import io.belfry.topic.reading.LogReader;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import java.util.concurrent.CompletableFuture;

/**
 * A question to any one replica of a shard. It changes nothing, so it can be put to another if that one fails.
 * Unless it says otherwise, the answer covers all that was committed before it was asked.
 *
 * @param <T> its answer
 */
public interface ReplicaQuery<T> {
    /** What members send each other. A changed form gets a new tag. */
    TaggedForms<ReplicaQuery<?>> FORMS = new TaggedForms<ReplicaQuery<?>>()
            .add(1, EntryQueries.Visible.class, TEXT, TEXT, EntryMark.FORM, FLAG, LONG)
            .add(2, EntryQueries.Leased.class, TEXT, Receive.Leased.FORM.list())
            .add(3, EntryQueries.Peek.class, TEXT, INT)
            .add(4, EntryQueries.Find.class, TEXT, LogReader.From.FORM)
            .add(5, EntryQueries.Read.class, TEXT, LogReader.From.FORM, INT)
            .add(6, EntryQueries.Grown.class, TEXT, LONG, LONG, LONG)
            .add(7, ViewQueries.OfTopic.class, TEXT, FLAG)
            .add(8, ViewQueries.OfConsumer.class, TEXT, FLAG)
            .add(9, ViewQueries.OfAll.class, TEXT);

    /** The stage fails with a {@link io.belfry.api.queue.QueueException}. */
    CompletableFuture<T> run(TopicReplica replica);

    StoredForm<T> answerForm();

    /** How long it may wait for entries. */
    default long waitMillis() {
        return 0;
    }
}
