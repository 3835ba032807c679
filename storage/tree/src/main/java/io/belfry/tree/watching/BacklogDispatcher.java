package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.ChangeRouter;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.model.internal.Json;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.Backlogs;
import io.belfry.tree.state.StagedImport;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import io.belfry.tree.state.WatchGroup;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** While this member leads, sends each sharing group its unconfirmed changes. It also gives up backlogs and imports that have long been left alone. */
public final class BacklogDispatcher implements TreeMachine.Observer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BacklogDispatcher.class);
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long IMPORT_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final ChangeRouter router;
    private final ReplicatedLog log;
    private final TreeMachine machine;
    private final Supplier<Duration> grace;
    private final PeriodicTask ticker;
    private final TreeContext context;
    private volatile boolean replaced;
    private final StallDetector stalls;

    // For the ticker.
    private final Map<WatchGroup, BacklogDelivery> deliveries = new HashMap<>();
    private final Map<WatchGroup, Long> absentSince = new HashMap<>();
    private long sweepAt;
    private Optional<StagedImport> staged = Optional.empty();
    private long stagedSince;

    /** Makes one that keeps a group's events for {@code grace} after its last instance has left. */
    public BacklogDispatcher(TreeContext context, Supplier<Duration> grace) {
        this.context = context;
        this.router = context.broker().changes();
        this.log = context.log();
        this.machine = context.machine();
        this.grace = grace;
        this.stalls = new StallDetector(router, context.platform());
        this.ticker = new PeriodicTask(context.platform(), this::run);
        this.sweepAt = context.platform().nanoTime();
    }

    public void start() {
        log.onLeadershipChange(ticker::wake);
        ticker.start();
    }

    /** The groups whose changes have long been waiting, one sentence each. */
    public List<String> problems() {
        return stalls.problems();
    }

    @Override
    public void onReplaced(Trees trees) {
        replaced = true;
    }

    @Override
    public void onBacklogs(boolean regrouped) {
        ticker.wake();
    }

    @Override
    public void close() {
        ticker.close();
    }

    private boolean run() {
        stalls.look(machine.backlogs());
        if (replaced || !log.isLeader()) {
            replaced = false;
            deliveries.clear();
            absentSince.clear();
            staged = Optional.empty();
            return !machine.backlogs().busy().isEmpty();
        }
        Backlogs backlogs = machine.backlogs();
        for (WatchGroup group : backlogs.busy()) {
            Backlog backlog = requireNonNull(backlogs.of(group));
            sharingPolicyOf(group)
                    .ifPresent(policy -> deliveries
                            .compute(
                                    group,
                                    (unused, delivery) -> delivery == null || delivery.isOutdatedBy(backlog)
                                            ? new BacklogDelivery(group, backlog, context, ticker::wake)
                                            : delivery)
                            .advance(backlog, policy, grace.get()));
        }
        if (context.platform().nanoTime() - sweepAt >= 0) {
            sweep(backlogs);
        }
        return !backlogs.busy().isEmpty();
    }

    private void sweep(Backlogs backlogs) {
        long now = context.platform().nanoTime();
        sweepAt = now + SWEEP_NANOS;
        deliveries.keySet().removeIf(group -> backlogs.of(group) == null);
        absentSince
                .keySet()
                .removeIf(group ->
                        backlogs.of(group) == null || sharingPolicyOf(group).isPresent());
        for (WatchGroup group : backlogs.groups()) {
            Backlog backlog = requireNonNull(backlogs.of(group));
            // Below level 2 the shard could not tell the group afterwards, so it keeps the backlog.
            if (!backlog.lapsed()
                    && sharingPolicyOf(group).isEmpty()
                    && now - absentSince.computeIfAbsent(group, unused -> now)
                            > grace.get().toNanos()
                    && machine.level() > 1) {
                absentSince.remove(group);
                LOG.warn(
                        "The group {} has had no instance for {} s. Its next one gets an initial event in place of its {} unconfirmed data changes.",
                        Json.write(group.name()),
                        grace.get().toSeconds(),
                        backlog.size());
                var unused = log.proposeIdempotent(new TreeCommand.Lapse(group, backlog.openings()).encode());
            }
        }
        discardAbandonedImport(now);
    }

    private void discardAbandonedImport(long now) {
        if (!machine.staged().equals(staged)) {
            staged = machine.staged();
            stagedSince = now;
        } else if (staged.isPresent() && now - stagedSince > IMPORT_PAUSE_NANOS) {
            stagedSince = now;
            var unused =
                    log.proposeIdempotent(new TreeCommand.Discard(staged.get().id()).encode());
        }
    }

    private Optional<String> sharingPolicyOf(WatchGroup group) {
        return router.policyOf(WatchPolicies.audienceOf(group)).filter(WatchPolicies::sharesWork);
    }
}
