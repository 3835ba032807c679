package io.belfry.provider.amqp;

import io.belfry.spi.ProxyListener;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Which members are reachable: those that were heard lately. Safe for any thread. */
final class Presence {
    /** Silence is counted in this member's own ticks, so that it does not blame others for a pause of its own. */
    private static final int SILENT_TICKS = 8;

    private static final int MAX_MEMBERS = 1_024;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private record Heard(long nanos, long tick) {}

    private final ProxyListener listener;
    private final Map<String, Heard> reachable = new HashMap<>();
    private long tick;

    Presence(ProxyListener listener) {
        this.listener = listener;
    }

    synchronized boolean isReachable(String member) {
        return reachable.containsKey(member);
    }

    /** Notes a sign of life, and returns whether it made the member reachable. */
    synchronized boolean heard(String member) {
        Heard now = new Heard(System.nanoTime(), tick);
        if (reachable.replace(member, now) != null
                || reachable.size() >= MAX_MEMBERS
                || !NAME.matcher(member).matches()) {
            return false;
        }
        reachable.put(member, now);
        reportIf(true);
        return true;
    }

    /** Notes that a member was gone at a moment of {@link System#nanoTime}. A later sign of life outweighs that. */
    synchronized void gone(String member, long nanos) {
        Heard last = reachable.get(member);
        reportIf(last != null && nanos - last.nanos() >= 0 && reachable.remove(member, last));
    }

    synchronized void tick() {
        tick++;
        reportIf(reachable.values().removeIf(last -> tick - last.tick() > SILENT_TICKS));
    }

    synchronized void clear() {
        reportIf(reachable.keySet().removeIf(member -> true));
    }

    private void reportIf(boolean changed) {
        if (changed) {
            listener.onReachable(Set.copyOf(reachable.keySet()));
        }
    }
}
