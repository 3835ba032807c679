package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.Router;
import io.belfry.model.internal.Json;
import io.belfry.shard.internal.Shard;
import io.belfry.tree.internal.Ticker;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.Backlogs;
import io.belfry.tree.state.Change;
import io.belfry.tree.state.Command;
import io.belfry.tree.state.GroupId;
import io.belfry.tree.state.StagedImport;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** While this member leads, hands each backlog to its group, and ends what has long been left alone. */
public final class Handover implements TreeMachine.Observer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long IMPORT_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final Router router;
    private final Shard shard;
    private final TreeMachine machine;
    private final Supplier<Duration> grace;
    private final Ticker ticker = new Ticker("belfry-data-handover", this::run);
    private volatile boolean replaced;
    private final Stalls stalls;

    // For the ticker's thread.
    private final Map<GroupId, Shift> shifts = new HashMap<>();
    private final Map<GroupId, Long> absentSince = new HashMap<>();
    private long sweepAt = System.nanoTime();
    private Optional<StagedImport> staged = Optional.empty();
    private long stagedSince;

    /** Makes one that keeps a group's events for {@code grace} after its last instance has left. */
    public Handover(Router router, Shard shard, TreeMachine machine, Supplier<Duration> grace) {
        this.router = router;
        this.shard = shard;
        this.machine = machine;
        this.grace = grace;
        this.stalls = new Stalls(router);
    }

    public void start() {
        ticker.start();
    }

    /** The groups whose changes have long been waiting, one sentence each. */
    public List<String> problems() {
        return stalls.problems();
    }

    @Override
    public void onCommit(Change change) {
        // Only what reaches a backlog matters here.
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
        if (replaced || !shard.isLeader()) {
            replaced = false;
            shifts.clear();
            absentSince.clear();
            staged = Optional.empty();
            return machine.backlogs().busyGroups().iterator().hasNext();
        }
        Backlogs backlogs = machine.backlogs();
        for (GroupId group : backlogs.busyGroups()) {
            Backlog backlog = requireNonNull(backlogs.of(group));
            sharingPolicyOf(group)
                    .ifPresent(policy -> shifts.compute(
                                    group,
                                    (unused, shift) -> shift == null || shift.isOutdatedBy(backlog)
                                            ? new Shift(group, backlog, router, shard, ticker::wake)
                                            : shift)
                            .advance(backlog, policy));
        }
        if (System.nanoTime() - sweepAt >= 0) {
            sweep(backlogs);
        }
        return backlogs.busyGroups().iterator().hasNext();
    }

    private void sweep(Backlogs backlogs) {
        long now = System.nanoTime();
        sweepAt = now + SWEEP_NANOS;
        shifts.keySet().removeIf(group -> backlogs.of(group) == null);
        absentSince
                .keySet()
                .removeIf(group ->
                        backlogs.of(group) == null || sharingPolicyOf(group).isPresent());
        for (GroupId group : backlogs.groups()) {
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
                var unused = shard.submitChore(new Command.Lapse(group, backlog.openings()).encode());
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
            var unused = shard.submitChore(new Command.Discard(staged.get().id()).encode());
        }
    }

    private Optional<String> sharingPolicyOf(GroupId group) {
        return router.policyOf(Policies.audienceOf(group)).filter(Policies::sharesWork);
    }
}
