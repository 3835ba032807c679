package io.belfry.node;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.spi.MemberAddress;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Raises the log's level once every member can follow it. A replica stops at a command that it does not know, so those
 * of a level are sent only from then on. Safe for any thread.
 */
record ClusterLevel(ClusterState cluster, ReplicatedLog log, TreeMachine machine, Supplier<Duration> deadline) {
    boolean isCurrent() {
        return machine.level() >= ClusterState.LEVEL;
    }

    /** Completes once the log is at this release's level, or fails with the members that keep it back. */
    CompletableFuture<?> reach() {
        if (isCurrent()) {
            return CompletableFuture.completedFuture(0);
        }
        return obstacle()
                .<CompletableFuture<?>>map(
                        why -> CompletableFuture.failedFuture(new DataException(Reason.UNAVAILABLE, why)))
                .orElseGet(() ->
                        log.proposeAndApply(new TreeCommand.RaiseLevel(ClusterState.LEVEL).encode(), deadline.get()));
    }

    /** Names the members that may be unable to follow, if there are any. */
    Optional<String> obstacle() {
        Map<String, ClusterState.Status> statuses = cluster.statuses();
        List<String> behind = Stream.concat(
                        cluster.membership().members().stream().map(MemberAddress::name), log.voters().stream())
                .filter(member -> !statuses.containsKey(member)
                        || requireNonNull(statuses.get(member)).level() < ClusterState.LEVEL)
                .distinct()
                .sorted()
                .toList();
        return behind.isEmpty()
                ? Optional.empty()
                : Optional.of("This needs every member to have run this release. Upgrade or start "
                        + String.join(", ", behind) + ".");
    }
}
