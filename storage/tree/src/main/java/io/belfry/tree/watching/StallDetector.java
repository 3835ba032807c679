package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.ChangeRouter;
import io.belfry.model.internal.Json;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.state.Backlogs;
import io.belfry.tree.state.WatchGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Finds the sharing groups whose oldest change stays unconfirmed. One thread looks; any reads. */
final class StallDetector {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int SHOWN = 10;

    private record Oldest(long revision, long since) {}

    private final Platform platform;
    private final ChangeRouter router;
    private Map<WatchGroup, Oldest> oldest = Map.of();
    private long lookAt;
    private volatile List<String> problems = List.of();

    StallDetector(ChangeRouter router, Platform platform) {
        this.platform = platform;
        this.lookAt = platform.nanoTime();
        this.router = router;
    }

    List<String> problems() {
        return problems;
    }

    void look(Backlogs backlogs) {
        long now = platform.nanoTime();
        if (now - lookAt < 0) {
            return;
        }
        lookAt = now + LOOK_NANOS;
        Map<WatchGroup, Oldest> next = new HashMap<>();
        List<String> found = new ArrayList<>();
        for (WatchGroup group : backlogs.busy()) {
            long revision =
                    requireNonNull(requireNonNull(backlogs.of(group)).first()).revision();
            Oldest before = oldest.get(group);
            Oldest first = before != null && before.revision() == revision ? before : new Oldest(revision, now);
            next.put(group, first);
            if (now - first.since() > PATIENCE_NANOS && found.size() < SHOWN) {
                found.add("The change at revision " + revision + " of "
                        + group.interest().topic() + " waits for the group " + Json.write(group.name())
                        + (router.policyOf(WatchPolicies.audienceOf(group)).isEmpty()
                                ? ", which has no instance."
                                : ", whose instances throw on it, are blocked or cannot be reached."));
            }
        }
        oldest = next;
        problems = List.copyOf(found);
    }
}
