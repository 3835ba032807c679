package io.belfry.push;

import io.belfry.push.endpoint.PushDestination;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Limits how many turns (runs of a {@link TopicPusher}) go on at once. Each holds a thread, a link and a batch, and slow endpoints must not
 * take them all, however many topics they have. Safe for any thread.
 */
final class PushQuotas {
    static final int TURNS = 128;
    static final int PER_DESTINATION = 16;
    static final int PER_SERVER = 32;
    static final int RETRYING = 64;
    static final int LARGE = 12;
    static final int LARGE_PER_SERVER = 3;

    /** A claim on one slot of a quota: at most {@code limit} claims of this kind are held at once. */
    record Claim(Object kind, int limit) {}

    private final Map<Claim, Integer> taken = new HashMap<>();

    static List<Claim> claims(PushDestination destination, boolean retrying, boolean large) {
        String server = destination.server();
        List<Claim> claims = new ArrayList<>(List.of(
                new Claim("all", TURNS), new Claim(destination, PER_DESTINATION), new Claim(server, PER_SERVER)));
        if (retrying) {
            claims.add(new Claim("retrying", RETRYING));
        }
        if (large) {
            claims.add(new Claim("large", LARGE));
            claims.add(new Claim("large " + server, LARGE_PER_SERVER));
        }
        return claims;
    }

    /** Takes all or none. */
    synchronized boolean take(List<Claim> claims) {
        if (claims.stream().anyMatch(claim -> taken.getOrDefault(claim, 0) >= claim.limit())) {
            return false;
        }
        claims.forEach(claim -> taken.merge(claim, 1, Integer::sum));
        return true;
    }

    synchronized void giveBack(List<Claim> claims) {
        claims.forEach(claim -> taken.computeIfPresent(claim, (same, count) -> count == 1 ? null : count - 1));
    }
}
