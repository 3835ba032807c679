package io.belfry.node.shard;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.CommandQueue;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.replica.ReplicaQuery;
import io.belfry.topic.routing.ShardAccess;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes commands to each shard's leader, and queries to this member's replica or else another's. Safe for any thread. */
final class ShardClients implements ShardAccess {
    private static final int MOST_QUERIES = 50_000;
    private static final Duration APPEND = Duration.ofSeconds(3);

    /** How long one member may take over a query, beside its wait. An idle replica ends a wait up to two seconds late. */
    private static final Duration ATTEMPT = Duration.ofSeconds(5);

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ShardContext context;
    private final KnownShards known;
    private final LocalReplicas local;
    private final ShardDirectory directory;
    private final Map<Long, CommandQueue> queues = new ConcurrentSkipListMap<>();
    private final Set<Asking<?>> open = Collections.synchronizedSet(new LinkedHashSet<>());
    private volatile boolean closed;

    ShardClients(ShardContext context, KnownShards known, LocalReplicas local, ShardDirectory directory) {
        this.context = context;
        this.known = known;
        this.local = local;
        this.directory = directory;
    }

    @Override
    public CommandQueue commands(String name) {
        Shard shard = require(name);
        CommandQueue queue = queues.get(shard.id());
        return queue == null ? openQueue(shard) : queue;
    }

    @Override
    public <T> CompletableFuture<T> ask(String name, ReplicaQuery<T> query) {
        require(name);
        if (open.size() >= MOST_QUERIES) {
            throw new QueueException(Reason.UNAVAILABLE, "Too many reads wait for their shards on this member.");
        }
        Asking<T> asking = new Asking<>(
                name,
                query,
                context.platform().nanoTime()
                        + context.home()
                                .deadline()
                                .plusMillis(query.waitMillis())
                                .toNanos());
        open.add(asking);
        var unused = asking.answer.whenComplete((value, failure) -> open.remove(asking));
        asking.next();
        return asking.answer;
    }

    @Override
    public boolean hasLeader(String name) {
        return known.find(name).flatMap(directory::leaderOf).isPresent();
    }

    /** Ends the queues of shards that have been deleted. */
    void sweep() {
        known.deleted()
                .forEach(shard -> Optional.ofNullable(queues.remove(shard.id())).ifPresent(CommandQueue::close));
    }

    synchronized void close() {
        closed = true;
        queues.values().forEach(CommandQueue::close);
        List.copyOf(open)
                .forEach(asking -> context.callbacks().execute(() -> asking.answer.completeExceptionally(stopped())));
    }

    private synchronized CommandQueue openQueue(Shard shard) {
        if (closed) {
            throw stopped();
        }
        return queues.computeIfAbsent(
                shard.id(),
                id -> context.host().openQueue(shard.name(), new Route(shard), context.callbacks(), context.memory()));
    }

    private Shard require(String name) {
        return known.find(name)
                .orElseThrow(() -> new QueueException(
                        Reason.UNAVAILABLE, "This member knows no shard " + name + ". See belfry:shards."));
    }

    private static QueueException stopped() {
        return new QueueException(Reason.UNAVAILABLE, "The topics have stopped.");
    }

    private final class Route implements CommandQueue.Route {
        private final Shard shard;

        Route(Shard shard) {
            this.shard = shard;
        }

        @Override
        public Optional<String> leader() {
            return directory.leaderOf(shard);
        }

        @Override
        public CompletableFuture<byte[]> appendBatch(byte[] batch) {
            Optional<ShardReplica> own =
                    local.find(shard.id()).filter(replica -> replica.log().isReady());
            if (own.isPresent()) {
                return own.get().log().appendBatch(batch);
            }
            CompletableFuture<byte[]> call = context.host()
                    .call(leader().orElse("the leader"), new ShardRequest.Append(shard.id(), batch).toBytes(), APPEND);
            return call.whenComplete(
                    (answer, failure) -> Optional.ofNullable(failure).ifPresent(failed -> directory.doubt()));
        }
    }

    /** One query's attempts, which follow one another. */
    private final class Asking<T> {
        final CompletableFuture<T> answer = new CompletableFuture<>();
        private final String name;
        private final ReplicaQuery<T> query;
        private final long deadline;
        private int attempts;
        private String obstacle = "";

        Asking(String name, ReplicaQuery<T> query, long deadline) {
            this.name = name;
            this.query = query;
            this.deadline = deadline;
        }

        void next() {
            Optional<Shard> shard = known.find(name);
            List<String> servers = shard.map(directory::serversOf).orElse(List.of());
            if (closed || context.platform().nanoTime() - deadline >= 0) {
                end(
                        closed
                                ? stopped()
                                : new QueueException(
                                        Reason.UNAVAILABLE,
                                        "Nothing was read, since no replica of the shard " + name
                                                + " could answer by the deadline. "
                                                + (servers.isEmpty() ? "It has no leader. " : obstacle)
                                                + "See belfry:shards."));
            } else if (servers.isEmpty()) {
                later();
            } else {
                var unused = attempt(shard.orElseThrow(), servers.get(attempts++ % servers.size()))
                        .whenComplete(this::conclude);
            }
        }

        private CompletableFuture<T> attempt(Shard shard, String member) {
            Optional<ShardReplica> own = local.find(shard.id()).filter(replica -> member.equals(context.self()));
            return own.isPresent()
                    ? TopicProposer.attempt(() -> query.run(own.get().topics().replica()))
                    : context.host()
                            .call(
                                    member,
                                    ShardRequest.Query.of(shard.id(), query).toBytes(),
                                    ATTEMPT.plusMillis(query.waitMillis()))
                            .thenApplyAsync(bytes -> ShardRequest.Query.in(bytes, query), context.callbacks());
        }

        private void conclude(@Nullable T value, @Nullable Throwable failure) {
            if (failure == null) {
                answer.complete(value);
            } else if (TopicProposer.causeOf(failure) instanceof QueueException refusal
                    && !TopicProposer.isPassing(refusal)) {
                end(refusal);
            } else {
                obstacle = "The last attempt ended in \""
                        + TopicProposer.causeOf(failure).getMessage() + "\". ";
                directory.doubt();
                later();
            }
        }

        private void later() {
            context.platform().schedule(() -> context.platform().listeners().execute(this::next), PAUSE_NANOS);
        }

        private void end(QueueException failure) {
            context.callbacks().execute(() -> answer.completeExceptionally(failure));
        }
    }
}
