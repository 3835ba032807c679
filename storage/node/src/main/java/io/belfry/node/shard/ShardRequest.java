package io.belfry.node.shard;

import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.StoredForm;
import io.belfry.model.internal.TaggedForms;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.replica.ReplicaQuery;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one member asks of another's replicas. A changed form gets a new tag. */
sealed interface ShardRequest extends StateMachine.Image {
    StoredForm<byte[]> BYTES = StoredForm.bytes(2 * ReplicatedLog.MAX_COMMAND_BYTES);

    TaggedForms<ShardRequest> FORMS = new TaggedForms<ShardRequest>()
            .add(1, Reports.class)
            .add(2, Append.class, LONG, BYTES)
            .add(3, Query.class, LONG, BYTES);

    CompletableFuture<byte[]> answer(LocalReplicas replicas) throws IOException;

    @Override
    default void write(DataOutput out) throws IOException {
        FORMS.write(out, this);
    }

    static CompletableFuture<byte[]> serve(byte[] request, LocalReplicas replicas) {
        try {
            return FORMS.decode(request).answer(replicas);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** For a report on each replica. */
    record Reports() implements ShardRequest {
        static List<ReplicaReport> in(byte[] answer) {
            return decode(answer, ReplicaReport.FORM::readAll);
        }

        @Override
        public CompletableFuture<byte[]> answer(LocalReplicas replicas) {
            List<ReplicaReport> reports = replicas.all().stream()
                    .map(replica -> replica.report(List.of()))
                    .toList();
            return CompletableFuture.completedFuture(encode(out -> ReplicaReport.FORM.writeAll(out, reports)));
        }
    }

    /** As {@link ReplicatedLog#appendBatch}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Append(long shard, byte[] batch) implements ShardRequest {
        @Override
        public CompletableFuture<byte[]> answer(LocalReplicas replicas) throws IOException {
            return held(replicas, shard).log().appendBatch(batch);
        }
    }

    /** A {@link ReplicaQuery}. Its answer starts with the name of the reason for a refusal, which is empty if there was none. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Query(long shard, byte[] query) implements ShardRequest {
        static Query of(long shard, ReplicaQuery<?> query) {
            return new Query(shard, encode(out -> ReplicaQuery.FORMS.write(out, query)));
        }

        /** Throws the {@link QueueException} of a refusal. */
        static <T> T in(byte[] answer, ReplicaQuery<T> query) {
            return decode(answer, in -> {
                String refusal = in.readUTF();
                if (!refusal.isEmpty()) {
                    throw new QueueException(QueueException.Reason.valueOf(refusal), in.readUTF());
                }
                return query.answerForm().read(in);
            });
        }

        @Override
        public CompletableFuture<byte[]> answer(LocalReplicas replicas) throws IOException {
            return run(ReplicaQuery.FORMS.decode(query), held(replicas, shard));
        }

        private static <T> CompletableFuture<byte[]> run(ReplicaQuery<T> query, ShardReplica replica) {
            return TopicProposer.attempt(() -> query.run(replica.topics().replica()))
                    .handle((value, failure) -> encode(out -> {
                        if (failure == null) {
                            out.writeUTF("");
                            query.answerForm().write(out, value);
                        } else {
                            out.writeUTF((failure instanceof QueueException refusal
                                            ? refusal.reason()
                                            : QueueException.Reason.UNAVAILABLE)
                                    .name());
                            out.writeUTF(String.valueOf(failure.getMessage()));
                        }
                    }));
        }
    }

    private static ShardReplica held(LocalReplicas replicas, long shard) throws IOException {
        return replicas.find(shard).orElseThrow(() -> new IOException("it does not hold the shard"));
    }

    private static byte[] encode(StateMachine.Image image) {
        return image.toBytes();
    }

    private static <T> T decode(byte[] bytes, StoredForm.Decoder<T> decoder) {
        try {
            return decoder.read(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
