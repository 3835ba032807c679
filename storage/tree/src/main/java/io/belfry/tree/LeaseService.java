package io.belfry.tree;

import io.belfry.impl.internal.LeaseStore;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.tree.state.Leases;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeResult;
import io.belfry.tree.watching.TreeContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Lends the shard's leases to the broker and, while this member leads, ends those that are not renewed. Safe for any thread. */
final class LeaseService implements LeaseStore, AutoCloseable {
    /** A lease is kept for its term and one in so many more, in which its holder deactivates, and for clocks that differ in rate. */
    private static final int MARGIN = 5;

    private record Seen(long renewals, long since) {}

    private final TreeContext context;
    private final TreeHost host;
    private final PeriodicTask ticker;

    // For the ticker. Followers watch too, so that a new leader need not start to count.
    private Map<Long, Seen> seen = Map.of();
    private CompletableFuture<?> ending = CompletableFuture.completedFuture(0);

    LeaseService(TreeContext context, TreeHost host) {
        this.context = context;
        this.host = host;
        this.ticker = new PeriodicTask(context.platform(), this::expire);
    }

    void start() {
        ticker.start();
        context.broker().leases().accept(this);
    }

    @Override
    public boolean isFree(UUID name) {
        return context.machine().leases().tokenOf(name) == 0;
    }

    @Override
    public CompletionStage<Long> acquire(UUID name, UUID holder, Duration term) {
        return host.reachLevel()
                .thenCompose(reached -> propose(new TreeCommand.AcquireLease(name, holder, term.toMillis())));
    }

    @Override
    public CompletionStage<Boolean> renew(long token) {
        return propose(new TreeCommand.RenewLease(token)).thenApply(kept -> kept == token);
    }

    @Override
    public void end(long token) {
        var unused = propose(new TreeCommand.EndLease(token, Long.MAX_VALUE));
    }

    @Override
    public void close() {
        context.broker().leases().accept(null);
        ticker.close();
    }

    private CompletableFuture<Long> propose(TreeCommand command) {
        return context.log().proposeIdempotent(command.encode()).thenApply(TreeResult::revisionOf);
    }

    private boolean expire() {
        Leases leases = context.machine().leases();
        long now = context.platform().nanoTime();
        Map<Long, Seen> next = new HashMap<>();
        List<TreeCommand> overdue = new ArrayList<>(0);
        leases.byToken().forEach((token, lease) -> {
            Seen before = seen.get(token);
            Seen last =
                    before != null && before.renewals() == lease.renewals() ? before : new Seen(lease.renewals(), now);
            next.put(token, last);
            long term = TimeUnit.MILLISECONDS.toNanos(lease.termMillis());
            if (now - last.since() > term + term / MARGIN) {
                overdue.add(new TreeCommand.EndLease(token, lease.renewals()));
            }
        });
        seen = next;
        if (ending.isDone() && context.log().isLeader()) {
            ending = CompletableFuture.allOf(overdue.stream().map(this::propose).toArray(CompletableFuture<?>[]::new));
        }
        return !next.isEmpty();
    }
}
