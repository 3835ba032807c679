package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.impl.internal.Router;
import io.belfry.shard.internal.Shard;
import io.belfry.spi.MemberAddress;
import io.belfry.tree.state.Command;
import io.belfry.tree.state.TreeMachine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Raises the log's level once every member can follow it. A replica stops at a command that it does not know, so those
 * of a level are sent only from then on. Safe for any thread.
 */
record ClusterLevel(Router router, Shard shard, TreeMachine machine, Supplier<Duration> deadline) {
    boolean isCurrent() {
        return machine.level() >= Router.LEVEL;
    }

    /** Completes once the log is at this release's level, or fails with the members that keep it back. */
    CompletableFuture<?> reach() {
        if (isCurrent()) {
            return CompletableFuture.completedFuture(0);
        }
        Map<String, Router.Status> statuses = router.statuses();
        List<String> behind = Stream.concat(
                        router.membership().members().stream().map(MemberAddress::name), shard.voters().stream())
                .filter(member -> !statuses.containsKey(member)
                        || requireNonNull(statuses.get(member)).level() < Router.LEVEL)
                .distinct()
                .sorted()
                .toList();
        if (!behind.isEmpty()) {
            return CompletableFuture.failedFuture(new DataException(
                    Reason.UNAVAILABLE,
                    "This needs every member to have run this release. Upgrade or start " + String.join(", ", behind)
                            + "."));
        }
        return shard.submitAndFollow(new Command.RaiseLevel(Router.LEVEL).encode(), deadline.get());
    }
}
