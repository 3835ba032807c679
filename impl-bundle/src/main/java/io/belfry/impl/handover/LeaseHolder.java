package io.belfry.impl.handover;

import io.belfry.impl.internal.LeaseStore;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.runtime.internal.Platform;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Competes for an exclusive group's lease on behalf of one instance, and renews it. While it holds the lease it claims
 * the group's one key, which starts the handover. Safe for any thread.
 */
final class LeaseHolder {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Where leases come from. */
    interface Source {
        /** Null while storage does not run. */
        @Nullable
        LeaseStore store();

        UUID newHolder();
    }

    /** A lease counts from when it was asked for, so it runs out here before the shard can give it to another. */
    private record Lease(LeaseStore store, long token, long askedAt, long termNanos) {}

    private final HandoverContext context;
    private final Platform platform;
    private final GroupKey group;
    private final long number;
    private final UUID name;
    private final Source source;
    private final Runnable onLapse;
    private volatile @Nullable Lease lease;
    private volatile String trouble = "";

    // Guarded by this.
    private boolean asking;
    private boolean stopped;
    private long askAt;
    private long takenAt;

    /** Makes one that runs {@code onLapse}, which must not block, when a lease has run out or was taken away. */
    LeaseHolder(HandoverContext context, GroupKey group, long number, Source source, Runnable onLapse) {
        this.context = context;
        this.platform = context.facilities().platform();
        this.group = group;
        this.number = number;
        this.name = UUID.nameUUIDFromBytes(
                (group.name() + "\n" + group.data() + "\n" + group.type()).getBytes(StandardCharsets.UTF_8));
        this.source = source;
        this.onLapse = onLapse;
        this.askAt = platform.nanoTime();
        this.takenAt = askAt;
    }

    boolean holds(long token) {
        Lease held = lease;
        return held != null && held.token() == token && platform.nanoTime() - held.askedAt() < held.termNanos();
    }

    /** Why its last attempt to get the lease failed, or empty. */
    String trouble() {
        return trouble;
    }

    synchronized void tick() {
        long now = platform.nanoTime();
        Lease held = lease;
        if (held != null && !holds(held.token())) {
            lapse();
        } else if (!asking && !stopped && now - askAt >= 0) {
            if (held == null) {
                compete(now);
            } else if (now - held.askedAt() >= held.termNanos() / 4) {
                renew(held, now);
            }
        }
    }

    synchronized void stopRenewing() {
        stopped = true;
    }

    /** Hands the lease back, since its instance has closed and does nothing more. */
    synchronized void end() {
        stopped = true;
        Lease held = lease;
        lease = null;
        if (held != null) {
            held.store().end(held.token());
        }
    }

    /** The oldest instance goes first, and the others only if it does not take the lease. */
    private void compete(long now) {
        LeaseStore store = source.store();
        Duration term = context.settings().get().leaseTerm();
        Group instances = context.routes().table().group(group);
        if (store == null) {
            trouble = "Storage does not run on " + context.self() + ".";
        }
        if (store == null
                || instances == null
                || instances.policy().kind() != Policy.Kind.EXCLUSIVE
                || !store.isFree(name)) {
            takenAt = now;
        } else if (isOldest(instances) || now - takenAt >= term.toNanos() / 4) {
            asking = true;
            trouble = "The shard has not answered " + context.self() + ".";
            // It may wait for room in the log's queue.
            platform.listeners().execute(() -> {
                var unused = store.acquire(name, source.newHolder(), term)
                        .whenComplete((token, failure) -> onAcquired(
                                failure == null ? new Lease(store, token, now, term.toNanos()) : null, failure));
            });
        }
    }

    private boolean isOldest(Group instances) {
        return instances.instances().stream()
                .filter(GroupInstance::isReachable)
                .limit(1)
                .anyMatch(oldest -> oldest.isLocal() && oldest.entry().number() == number);
    }

    private synchronized void onAcquired(@Nullable Lease acquired, @Nullable Throwable failure) {
        asking = false;
        trouble = failure == null
                ? ""
                : String.valueOf(
                        Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
        if (acquired == null || acquired.token() == 0) {
            askAt = platform.nanoTime() + RETRY_NANOS;
        } else if (stopped) {
            acquired.store().end(acquired.token());
        } else {
            keep(acquired);
        }
    }

    private void renew(Lease held, long now) {
        LeaseStore store = source.store();
        if (store != null) {
            asking = true;
            var unused = store.renew(held.token())
                    .whenComplete((kept, failure) -> onRenewed(
                            new Lease(store, held.token(), now, held.termNanos()), failure == null ? kept : null));
        }
    }

    private synchronized void onRenewed(Lease renewed, @Nullable Boolean kept) {
        asking = false;
        if (kept == null) {
            askAt = platform.nanoTime() + RETRY_NANOS;
        } else if (holds(renewed.token())) {
            if (kept) {
                keep(renewed);
            } else {
                lapse();
            }
        }
    }

    private void keep(Lease held) {
        lease = held;
        if (holds(held.token())) {
            context.registry().claimLease(number, Policy.LEASE_KEY, held.token());
        }
    }

    /** The lease is left to run out in the shard, since the instance has yet to hear that it is not active. */
    private void lapse() {
        lease = null;
        onLapse.run();
        var unused = context.registry().release(number, List.of(Policy.LEASE_KEY));
    }
}
