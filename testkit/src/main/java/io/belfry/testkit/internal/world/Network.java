package io.belfry.testkit.internal.world;

import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An in-process provider for each member, with the faults that a real one may have. Safe for any thread. */
public final class Network {
    private static final int DEFAULT_FRAME_BYTES = 64 << 10;

    private record Direction(String from, String to) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and a frame is never changed.
    private record InFlight(long due, byte[] frame, Port target) {}

    private final Platform platform;
    private final Random random;
    private final Map<String, Port> ports = new TreeMap<>();
    private final Map<Direction, Wire> wires = new LinkedHashMap<>();
    private final Set<Direction> cuts = new HashSet<>();
    private final Set<Direction> stalled = new HashSet<>();
    private final Set<String> frozen = new HashSet<>();
    private NetworkConditions conditions = NetworkConditions.FAIR;

    public Network(World world) {
        this.platform = world.platform();
        this.random = world.random();
    }

    public DistributedPubSubProxy provider() {
        return provider(DEFAULT_FRAME_BYTES);
    }

    /** A provider that any member can open. Those of one network all reach each other. */
    public DistributedPubSubProxy provider(int maxFrameBytes) {
        return new DistributedPubSubProxy() {
            @Override
            public String name() {
                return "in-process";
            }

            @Override
            public ProxySession open(ClusterPlan plan, ProxyListener listener) {
                return plugIn(new Port(plan.self().name(), listener, maxFrameBytes));
            }
        };
    }

    public synchronized void setConditions(NetworkConditions next) {
        conditions = next;
    }

    /** Loses all frames in one direction. Both members notice, as a failure detector that needs answers would. */
    public void cut(String from, String to) {
        synchronized (this) {
            cuts.add(new Direction(from, to));
        }
        announce();
    }

    /** Holds a member's frames, both ways, and nobody notices. */
    public synchronized void freeze(String member) {
        frozen.add(member);
    }

    /** Loses all frames in one direction until their sender connects anew, as TCP's back-off would. Nobody notices. */
    public synchronized void stall(String from, String to) {
        stalled.add(new Direction(from, to));
    }

    /** Ends every cut and freeze. The network conditions, such as loss and delay, stay. */
    public void heal() {
        synchronized (this) {
            cuts.clear();
            frozen.clear();
            wires.values().forEach(wire -> wire.task.signal());
        }
        announce();
    }

    /** Takes a member off the network without a word. What is held for it or from it is lost. */
    void unplug(String member) {
        synchronized (this) {
            ports.remove(member);
            if (frozen.remove(member)) {
                wires.forEach((direction, wire) -> {
                    if (direction.from().equals(member) || direction.to().equals(member)) {
                        wire.frames.clear();
                    }
                });
            }
        }
        announce();
    }

    /** Whether two members are on the network, with no cut between them. */
    public synchronized boolean connects(String one, String other) {
        return ports.containsKey(one)
                && ports.containsKey(other)
                && !cuts.contains(new Direction(one, other))
                && !cuts.contains(new Direction(other, one));
    }

    /** Whether no frame is on its way. */
    synchronized boolean isQuiet() {
        return wires.values().stream().allMatch(wire -> wire.frames.isEmpty() && !wire.delivering);
    }

    /** Hands a member any bytes, as if from another. */
    public synchronized void inject(String from, String to, byte[] frame) {
        Port target = ports.get(to);
        if (target != null) {
            wires.computeIfAbsent(new Direction(from, to), Wire::new).add(frame, target);
        }
    }

    private Port plugIn(Port port) {
        synchronized (this) {
            ports.put(port.member, port);
        }
        announce();
        return port;
    }

    private synchronized void announce() {
        for (Port port : ports.values()) {
            platform.schedule(port.noticing::signal, upTo(conditions.detection()));
        }
    }

    private synchronized Set<String> reachableFrom(String member) {
        return ports.keySet().stream()
                .filter(other -> !other.equals(member) && connects(member, other))
                .collect(Collectors.toSet());
    }

    private synchronized void carry(Port from, String to, byte[] frame) {
        var direction = new Direction(from.member, to);
        if (!from.isPluggedIn()
                || cuts.contains(direction)
                || stalled.contains(direction)
                || chance(conditions.loss())) {
            return;
        }
        byte[] sent = frame;
        if (chance(conditions.damage())) {
            sent = frame.clone();
            sent[random.nextInt(sent.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        inject(from.member, to, sent);
        if (chance(conditions.echo())) {
            inject(from.member, to, sent);
        }
    }

    private boolean chance(double share) {
        return share > 0 && random.nextDouble() < share;
    }

    private long upTo(Duration most) {
        return most.isZero() ? 0 : random.nextLong(most.toNanos());
    }

    private final class Port implements ProxySession {
        private final String member;
        private final ProxyListener listener;
        private final int maxFrameBytes;
        private final SerialTask noticing = new SerialTask(platform.dispatchers(), this::notice);

        Port(String member, ProxyListener listener, int maxFrameBytes) {
            this.member = member;
            this.listener = listener;
            this.maxFrameBytes = maxFrameBytes;
        }

        @Override
        public int maxFrameBytes() {
            return maxFrameBytes;
        }

        @Override
        public void send(String to, byte[] frame) {
            if (frame.length > maxFrameBytes) {
                throw new IllegalArgumentException("A frame of " + frame.length + " bytes is too large.");
            }
            carry(this, to, frame);
        }

        @Override
        public void reconnect(String to) {
            synchronized (Network.this) {
                stalled.remove(new Direction(member, to));
            }
        }

        @Override
        public void update(ClusterPlan plan) {
            // Members find each other by name, whatever is listed.
        }

        @Override
        public void close() {
            if (isPluggedIn()) {
                unplug(member);
            }
        }

        private boolean isPluggedIn() {
            synchronized (Network.this) {
                return equals(ports.get(member));
            }
        }

        private void notice() {
            if (isPluggedIn()) {
                listener.onReachable(reachableFrom(member));
            }
        }
    }

    /** The frames on their way in one direction, bounded by the sender's window. The network locks it. */
    private final class Wire {
        private final Direction direction;
        private final Queue<InFlight> frames = new ArrayDeque<>();
        private final SerialTask task = new SerialTask(platform.dispatchers(), this::deliver);
        private long lastDue = platform.nanoTime();
        private boolean delivering;

        Wire(Direction direction) {
            this.direction = direction;
        }

        void add(byte[] frame, Port target) {
            long now = platform.nanoTime();
            lastDue = Math.max(lastDue, now + upTo(conditions.delay()));
            frames.add(new InFlight(lastDue, frame, target));
            if (lastDue == now) {
                task.signal();
            } else {
                platform.schedule(task::signal, lastDue - now);
            }
        }

        private void deliver() {
            for (InFlight next; (next = take()) != null; ) {
                if (next.target().isPluggedIn()) {
                    next.target().listener.onFrame(direction.from(), next.frame());
                }
            }
        }

        private @Nullable InFlight take() {
            synchronized (Network.this) {
                InFlight next = frames.peek();
                delivering = next != null
                        && next.due() - platform.nanoTime() <= 0
                        && !frozen.contains(direction.from())
                        && !frozen.contains(direction.to());
                return delivering ? frames.remove() : null;
            }
        }
    }
}
