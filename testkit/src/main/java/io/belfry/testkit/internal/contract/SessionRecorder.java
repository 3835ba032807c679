package io.belfry.testkit.internal.contract;

import io.belfry.spi.ProxyListener;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Keeps what a provider tells one member, and notes each rule of {@link ProxyListener} that it breaks. */
final class SessionRecorder implements ProxyListener {
    // Calls linger, so that a provider which lets them overlap is caught at it.
    private static final long REACHABLE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long FRAME_NANOS = TimeUnit.MICROSECONDS.toNanos(20);

    private final String self;
    private final Set<String> breaches = new ConcurrentSkipListSet<>();
    private final Set<String> callsUnderWay = ConcurrentHashMap.newKeySet();
    private final Set<String> met = new ConcurrentSkipListSet<>();
    private final Map<String, Queue<byte[]>> frames = new ConcurrentHashMap<>();
    private volatile Set<String> reachable = Set.of();
    private volatile List<String> problems = List.of();

    SessionRecorder(String self) {
        this.self = self;
    }

    @Override
    public void onReachable(Set<String> members) {
        alone("onReachable", REACHABLE_NANOS, () -> {
            if (members.contains(self)) {
                breaches.add(self + " was told that it reaches itself");
            }
            met.addAll(members);
            reachable = Set.copyOf(members);
        });
    }

    @Override
    public void onFrame(String member, byte[] frame) {
        alone("onFrame for " + member, FRAME_NANOS, () -> {
            met.add(member);
            // Not copied: a provider that uses the array again spoils what the test compares later.
            framesFrom(member).add(frame);
        });
    }

    @Override
    public void onProblems(List<String> now) {
        problems = List.copyOf(now);
    }

    Set<String> reachable() {
        return reachable;
    }

    Set<String> met() {
        return Set.copyOf(met);
    }

    Queue<byte[]> framesFrom(String member) {
        return frames.computeIfAbsent(member, unused -> new ConcurrentLinkedQueue<>());
    }

    List<String> breaches() {
        return List.copyOf(breaches);
    }

    @Override
    public String toString() {
        return self + " reaches " + reachable + (problems.isEmpty() ? "" : " and reports " + problems);
    }

    private void alone(String call, long lingerNanos, Runnable body) {
        if (!callsUnderWay.add(call)) {
            breaches.add("calls of " + call + " overlapped on " + self);
        }
        LockSupport.parkNanos(lingerNanos);
        body.run();
        callsUnderWay.remove(call);
    }
}
