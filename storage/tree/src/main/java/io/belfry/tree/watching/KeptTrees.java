package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.model.internal.Json;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.change.RetainedSize;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.Backlogs;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import io.belfry.tree.state.WatchGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Charges the memory budget for the old trees that listeners and backlogs retain, as far as old and present trees exceed the quota. Past
 * half of the budget, or what is free of it, the largest holders restart with an initial event. If blocked listeners' events alone retain
 * that much, no member takes more data. Safe for any thread.
 */
public final class KeptTrees implements TreeMachine.Observer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeptTrees.class);

    private static final String HOLDER = "old trees for data listeners";
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Holder(long bytes, Runnable startOver) {}

    private final ClusterState cluster;
    private final Platform platform;

    private final ReplicatedLog log;
    private final TreeMachine machine;
    private final Watchers watchers;
    private final LongSupplier quota;
    private final MemoryAccount memory;
    private final PeriodicTask ticker;
    private final AtomicLong churn = new AtomicLong();
    private volatile boolean regrouped;
    private volatile List<WatchGroup> shed = List.of();
    private volatile List<String> fullMembers = List.of();

    // For the ticker.
    private long lookAt;
    private CompletableFuture<?> restarting = CompletableFuture.completedFuture(0);

    // Guarded by this.
    private long drawn;
    private boolean closed;

    public KeptTrees(TreeContext context, Watchers watchers, LongSupplier quota) {
        this.cluster = context.broker().cluster();
        this.log = context.log();
        this.machine = context.machine();
        this.platform = context.platform();
        this.watchers = watchers;
        this.quota = quota;
        this.memory = context.broker().memory().memory(HOLDER);
        this.ticker = new PeriodicTask(platform, this::run);
        this.lookAt = platform.nanoTime();
    }

    /** What the present trees and the old ones may take together. */
    public static long room(MemoryAccounts accounts, long quota) {
        return quota + accounts.memory(HOLDER).budget() / 2;
    }

    public void start() {
        ticker.start();
    }

    /** Why no data may be added, if none may. */
    public Optional<String> refusal() {
        List<String> full = fullMembers;
        return full.isEmpty()
                ? Optional.empty()
                : Optional.of("Blocked data listeners on " + String.join(" and on ", full)
                        + " keep old trees that leave no memory for more data. belfry:health names them.");
    }

    /** What needs an operator, one sentence each. */
    public List<String> problems() {
        Stream<String> waiting = shed.stream()
                .limit(machine.level() > 1 ? 0 : 1)
                .map(
                        group -> "This member had no memory for the changes that the group " + Json.write(group.name())
                                + " has yet to hear. The group starts over with an initial event once every member has been upgraded.");
        return Stream.concat(refusal().stream(), waiting).toList();
    }

    @Override
    public void onCommit(TreeChange change) {
        if (churn.addAndGet(change.churn()) >= step()) {
            ticker.wake();
        }
    }

    @Override
    public void onReplaced(Trees trees) {
        churn.set(step());
    }

    @Override
    public void onBacklogs(boolean groupsChanged) {
        regrouped |= groupsChanged;
    }

    @Override
    public synchronized void close() {
        draw(0, false);
        closed = true;
        ticker.close();
    }

    private long step() {
        return memory.budget() / 16;
    }

    private boolean run() {
        if (regrouped) {
            regrouped = false;
            shed = machine.backlogs().all().entrySet().stream()
                    .filter(each -> each.getValue().state() == Backlog.State.SHED)
                    .map(Map.Entry::getKey)
                    .toList();
        }
        if (!shed.isEmpty()) {
            restart(shed.get(0));
        }
        if (churn.get() >= step() || (drawn() > 0 && platform.nanoTime() - lookAt >= 0)) {
            churn.set(0);
            weigh();
            lookAt = platform.nanoTime() + LOOK_NANOS;
        }
        fullMembers = cluster.statuses().entrySet().stream()
                .filter(member -> member.getValue().memoryFull())
                .map(Map.Entry::getKey)
                .toList();
        return drawn() > 0 || !restarting.isDone();
    }

    private void weigh() {
        Trees present = machine.trees();
        Backlogs backlogs = machine.backlogs();
        RetainedSize size = new RetainedSize(present::root);
        List<Watcher> listeners = watchers.all();

        List<Holder> holders = new ArrayList<>();
        listeners.forEach(watcher -> holders.add(new Holder(watcher.feed.retained(size), () -> {
            warn(watcher.group);
            watcher.feed.forget();
        })));
        backlogs.retained(size::ofQueued)
                .forEach((group, bytes) -> holders.add(new Holder(
                        bytes
                                + size.of(
                                        group.interest().store(),
                                        requireNonNull(backlogs.of(group)).mergingFrom()),
                        () -> restart(group))));
        long lent = Math.max(0, quota.getAsLong() - present.weight());
        long allowed = Math.min(memory.budget() / 2, Math.max(memory.budget() / 16, drawn() + memory.free()));
        long kept = holders.stream().mapToLong(Holder::bytes).sum() + pinned(listeners, size) - lent;
        long rest = kept;
        holders.sort(Comparator.comparingLong(Holder::bytes).reversed());
        for (Holder holder : holders) {
            // One that keeps little is spared even while blocked listeners keep too much.
            if (rest > allowed && holder.bytes() > allowed / holders.size() / 4) {
                holder.startOver().run();
                rest -= holder.bytes();
                churn.set(step());
            }
        }
        // Weighed once more on their own: what a holder shares with blocked listeners stays when it starts over.
        boolean full = rest > allowed
                || (kept > allowed && pinned(listeners, new RetainedSize(present::root)) - lent > allowed);
        // What passes its share is drawn too, as fast as queues make way. The budget's last sixteenth stays free for
        // small events.
        long drawable = Math.max(allowed, drawn() + memory.free() + memory.budget() / 32);
        draw(Math.max(0, Math.min(kept + machine.keptBySnapshot(size), drawable)), full);
    }

    /** What the events retain that listeners are being called with, which nobody can take from them. */
    private static long pinned(List<Watcher> listeners, RetainedSize size) {
        return listeners.stream()
                .flatMap(watcher -> watcher.calling.stream())
                .mapToLong(size::ofKept)
                .sum();
    }

    /**
     * Replicas must agree on a backlog, so it goes through the log, one at a time. A replica that is being loaded shows
     * backlogs that may have been confirmed since.
     */
    private void restart(WatchGroup group) {
        if (restarting.isDone() && !regrouped && machine.level() > 1 && log.isReady()) {
            warn(group);
            restarting = log.proposeIdempotent(new TreeCommand.Restart(group).encode())
                    .thenCompose(result -> log.readBarrier(Duration.ofMinutes(1)));
        }
    }

    private static void warn(WatchGroup group) {
        LOG.warn(
                "The memory budget has no room for the changes that the group {} has yet to hear of {}. It gets an initial event in their place.",
                Json.write(group.name()),
                Json.write(group.interest().topic()));
    }

    private synchronized long drawn() {
        return drawn;
    }

    private synchronized void draw(long bytes, boolean full) {
        if (!closed) {
            memory.add(bytes - drawn);
            drawn = bytes;
            cluster.reportMemory(full);
        }
    }
}
