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
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** While this member leads, hands each backlog to its group, and has the shard forget the groups that have long gone. */
public final class Handover implements TreeMachine.Observer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Router router;
    private final Shard shard;
    private final TreeMachine machine;
    private final Supplier<Duration> grace;
    private final Ticker ticker = new Ticker("belfry-data-handover", this::run);
    private volatile boolean replaced;

    // For the ticker's thread.
    private final Map<GroupId, Shift> shifts = new HashMap<>();
    private final Map<GroupId, Long> absentSince = new HashMap<>();
    private long sweepAt = System.nanoTime();

    /** Makes one that keeps a group's events for {@code grace} after its last instance has left. */
    public Handover(Router router, Shard shard, TreeMachine machine, Supplier<Duration> grace) {
        this.router = router;
        this.shard = shard;
        this.machine = machine;
        this.grace = grace;
    }

    public void start() {
        ticker.start();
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
        if (replaced || !shard.isLeader()) {
            replaced = false;
            shifts.clear();
            absentSince.clear();
            return machine.backlogs().busyGroups().iterator().hasNext();
        }
        Backlogs backlogs = machine.backlogs();
        for (GroupId group : backlogs.busyGroups()) {
            sharingPolicyOf(group)
                    .ifPresent(policy -> shifts.computeIfAbsent(
                                    group, unused -> new Shift(group, router, shard, ticker::wake))
                            .advance(requireNonNull(backlogs.of(group)), policy));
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
            if (sharingPolicyOf(group).isEmpty()
                    && now - absentSince.computeIfAbsent(group, unused -> now)
                            > grace.get().toNanos()) {
                absentSince.remove(group);
                Backlog backlog = requireNonNull(backlogs.of(group));
                LOG.info(
                        "The group {} has had no instance for {} s. Its {} unconfirmed data changes are dropped, and no more are kept.",
                        Json.write(group.name()),
                        grace.get().toSeconds(),
                        backlog.size());
                var unused = shard.submitChore(new Command.Forget(group, backlog.openings()).encode());
            }
        }
    }

    private Optional<String> sharingPolicyOf(GroupId group) {
        return router.policyOf(Policies.audienceOf(group)).filter(Policies::sharesWork);
    }
}
