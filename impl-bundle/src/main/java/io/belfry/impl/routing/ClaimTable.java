package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The claims of one group by key. One thread at a time writes; any reads. */
final class ClaimTable {
    /**
     * The winning claim of a key.
     *
     * @param change the number of the change by which its instance won
     * @param next the best claim that it has outbid. That stays until its member has heard of this one.
     */
    record Claim(
            GroupInstance instance,
            long stamp,
            long change,
            @Nullable Claim next) {
        private static final Comparator<Claim> RANK = Comparator.comparingLong(Claim::stamp)
                .thenComparing(claim -> claim.instance.member())
                .thenComparingLong(claim -> claim.instance.entry().number());
    }

    private final Map<String, Claim> winners = new ConcurrentHashMap<>();

    @Nullable
    Claim winnerOf(@Nullable String key) {
        return key == null ? null : winners.get(key);
    }

    /** Sets an instance's claim, or with a stamp of 0 removes it. If that gives the key a new winner, it gets this number. */
    void set(String key, GroupInstance instance, long stamp, long change) {
        Claim before = winners.get(key);
        List<Claim> ranked = new ArrayList<>(2);
        for (Claim each = before; each != null; each = each.next) {
            if (!each.instance.equals(instance)) {
                ranked.add(each);
            }
        }
        if (stamp > 0) {
            ranked.add(new Claim(instance, stamp, change, null));
        }
        ranked.sort(Claim.RANK);
        Claim best = null;
        for (Claim each : ranked) {
            boolean stays = before != null && before.instance.equals(each.instance);
            best = new Claim(each.instance, each.stamp, stays ? requireNonNull(before).change : change, best);
        }
        if (best == null) {
            winners.remove(key);
        } else {
            winners.put(key, best);
        }
    }
}
