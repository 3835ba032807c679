package io.belfry.node.shard;

import static io.belfry.log.internal.LogSettings.DEFAULT_SHARD;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.queue.QueueException;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.catalogue.StorageMembers;
import io.belfry.topic.state.CatalogueCommands;
import io.belfry.topic.state.TopicCommand;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** What operators do to shards, as {@link io.belfry.api.data.ShardAdmin} describes it. Each stores its wish in the catalogue, and then only watches. Safe for any thread. */
public final class ShardOperations {
    private static final int MOST_WAITING = 1024;

    /** Its condition throws a {@link DataException} if it can no longer come to hold. */
    private record Wait(BooleanSupplier condition, CompletableFuture<Void> done) {}

    private final ShardContext context;
    private final TopicProposer home;
    private final KnownShards known;
    private final ShardDirectory directory;
    private final Runnable wake;
    private final Queue<Wait> waits = new ArrayBlockingQueue<>(MOST_WAITING);
    private volatile boolean closed;

    ShardOperations(ShardContext context, KnownShards known, ShardDirectory directory, Runnable wake) {
        this.context = context;
        this.home = context.home();
        this.known = known;
        this.directory = directory;
        this.wake = wake;
    }

    public CompletableFuture<Void> create(String name, List<String> replicas) {
        return run(() -> {
            TopicChecks.shard(name);
            replicas.forEach(ShardOperations::checkMember);
            if (replicas.stream().distinct().count() < replicas.size()) {
                throw TopicChecks.invalid("A member is named twice. Each has one replica at most.");
            }
            return store(members -> new CatalogueCommands.CreateShard(name, List.copyOf(replicas), members))
                    .thenCompose(stored -> awaitLeader(name));
        });
    }

    public CompletableFuture<Boolean> delete(String name) {
        return run(() -> {
            long waiting = known.find(TopicChecks.shard(name))
                    .flatMap(directory::leadersReport)
                    .map(ReplicaReport::waiting)
                    .orElse(0L);
            if (waiting > 0) {
                throw TopicChecks.invalid(
                        waiting + " dead letters wait in the shard " + name + " for their topics. See belfry:shards.");
            }
            return store(members -> new CatalogueCommands.DeleteShard(name)).thenApply(was -> was[0] == 1);
        });
    }

    public CompletableFuture<Void> move(String name, String from, String to) {
        return run(() -> {
            TopicChecks.shard(name);
            List.of(from, to).forEach(ShardOperations::checkMember);
            return store(members -> new CatalogueCommands.MoveReplica(name, from, to, members))
                    .thenCompose(stored -> await(() -> hasChanged(name, to, true) && hasChanged(name, from, false)));
        });
    }

    public CompletableFuture<Void> drain(String member) {
        return run(() -> startDraining(member, false).thenCompose(stored -> awaitDrained(member)));
    }

    public CompletableFuture<Void> setVoter(String name, String member, boolean votes) {
        if (name.equals(DEFAULT_SHARD)) {
            return votes
                    ? run(() -> home.log().setVoter(member, true).thenCompose(added -> enlist(member)))
                    : run(() -> retire(member));
        }
        return run(() -> {
            TopicChecks.shard(name);
            checkMember(member);
            return home.latest(state -> state.catalogue().require(name))
                    .thenCompose(found -> store(members -> new CatalogueCommands.Resize(name, member, votes, members)))
                    .thenCompose(stored -> await(() -> hasChanged(name, member, votes)));
        });
    }

    /** Ends the calls whose wish has come true. Returns whether any is left. */
    boolean step() {
        waits.removeIf(this::ends);
        return !waits.isEmpty();
    }

    void close() {
        closed = true;
        step();
    }

    /** Its vote in the default shard goes at once, so that a shard which cannot move does not keep that from happening. */
    private CompletableFuture<Void> retire(String member) {
        boolean holds = known.all().stream()
                .anyMatch(shard ->
                        shard.replicas().contains(member) || shard.voters().contains(member));
        return holds
                ? startDraining(member, true)
                        .thenCompose(stored -> home.log().setVoter(member, false))
                        .thenCompose(removed -> awaitDrained(member))
                : home.log().setVoter(member, false);
    }

    private CompletableFuture<Void> enlist(String member) {
        return home.machine().look(state -> state.catalogue().drained().contains(member))
                ? store(members -> new CatalogueCommands.Enlist(member, members))
                        .thenAccept(stored -> {})
                : CompletableFuture.completedFuture(null);
    }

    private CompletableFuture<long[]> startDraining(String member, boolean mayShrink) {
        checkMember(member);
        return store(members -> new CatalogueCommands.Drain(member, mayShrink, members));
    }

    private CompletableFuture<Void> awaitDrained(String member) {
        return await(() -> known.all().stream().allMatch(shard -> hasChanged(shard.name(), member, false)));
    }

    private CompletableFuture<Void> awaitLeader(String name) {
        long deadline =
                context.platform().nanoTime() + home.host().commitDeadline().toNanos();
        return await(() -> {
            Shard shard = present(name);
            boolean led = shard.isFounded() && directory.leaderOf(shard).isPresent();
            if (!led && context.platform().nanoTime() - deadline >= 0) {
                throw new DataException(
                        Reason.UNKNOWN,
                        "The shard " + name + " is made, and has no leader yet. It needs a majority of "
                                + String.join(", ", shard.replicas()) + ".");
            }
            return led;
        });
    }

    /** Whether a member has come to vote in a shard, or has lost its vote and its replica. */
    private boolean hasChanged(String name, String member, boolean holds) {
        Shard shard = present(name);
        if (shard.replicas().contains(member) != holds) {
            throw new DataException(
                    Reason.CONFLICT,
                    "Another call has changed the members of the shard " + name + " to "
                            + String.join(", ", shard.replicas()) + ".");
        }
        boolean votes = directory
                .leadersReport(shard)
                .map(report -> report.status().voters())
                .orElse(shard.voters())
                .contains(member);
        return shard.voters().contains(member) == holds
                && votes == holds
                && (holds || directory.reportOf(shard, member).isEmpty());
    }

    private Shard present(String name) {
        return known.find(name)
                .orElseThrow(() -> new DataException(Reason.CONFLICT, "The shard " + name + " has been deleted."));
    }

    /** The members are read after a barrier, since a replica that has just started does not know them. */
    private CompletableFuture<long[]> store(Function<StorageMembers, TopicCommand> command) {
        return home.reachLevel()
                .thenCompose(reached -> home.latest(state -> true))
                .thenCompose(current -> home.submitAndApply(command.apply(home.host()
                        .members()
                        .orElseThrow(() -> new QueueException(
                                QueueException.Reason.UNAVAILABLE, "This member's replica is being loaded.")))));
    }

    private CompletableFuture<Void> await(BooleanSupplier condition) {
        Wait wait = new Wait(condition, new CompletableFuture<>());
        if (!waits.offer(wait) || closed) {
            throw unwatched();
        }
        wake.run();
        return wait.done();
    }

    /** A replica of the default shard that is being loaded shows an earlier catalogue. */
    private boolean ends(Wait wait) {
        try {
            if (closed) {
                throw unwatched();
            }
            long loads = home.machine().loads();
            if (!home.log().isReady()
                    || !wait.condition().getAsBoolean()
                    || loads != home.machine().loads()) {
                return false;
            }
            context.callbacks().execute(() -> wait.done().complete(null));
        } catch (DataException e) {
            context.callbacks().execute(() -> wait.done().completeExceptionally(e));
        }
        return true;
    }

    private static DataException unwatched() {
        return new DataException(
                Reason.UNKNOWN,
                "The change is stored and goes on, but this member cannot wait for its end. See belfry:shards.");
    }

    private static void checkMember(String name) {
        if (!name.matches("[A-Za-z0-9_.-]{1,255}")) {
            throw TopicChecks.invalid(TopicChecks.shown(name) + " is not a member's name.");
        }
    }

    /** Has every failure be a {@link DataException}. */
    private static <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        var unused = CompletableFuture.completedFuture(call)
                .thenCompose(Supplier::get)
                .whenComplete((value, failure) -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    if (cause == null) {
                        outcome.complete(value);
                    } else {
                        outcome.completeExceptionally(
                                cause instanceof QueueException refusal ? translated(refusal) : cause);
                    }
                });
        return outcome;
    }

    private static DataException translated(QueueException refusal) {
        Reason reason = switch (refusal.reason()) {
            case UNKNOWN -> Reason.UNKNOWN;
            case UNAVAILABLE, UNSUPPORTED -> Reason.UNAVAILABLE;
            default -> Reason.INVALID;
        };
        return new DataException(reason, String.valueOf(refusal.getMessage()));
    }
}
