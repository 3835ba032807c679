package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a Hazelcast instance running until it is closed. To move to another island, it starts a new one. */
final class HazelcastSession implements ProxySession {
    private static final Logger LOG = LoggerFactory.getLogger(HazelcastSession.class);
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration RESOLVE = Duration.ofSeconds(5);

    /** A new instance greets at every tick, since its first calls only open the connections. */
    private static final int EAGER_TICKS = 8;

    private static final int TICKS_PER_GREETING = 4;

    private final Profile self;
    private final ProxyListener listener;
    private final HazelcastRoster roster;
    private final OutsideNodes strangers = new OutsideNodes();
    private final HazelcastAddressBook addresses = new HazelcastAddressBook();

    private final Thread keeper = new Thread(this::keepEngineRunning, "belfry-hazelcast-keeper");
    private final Semaphore keeperCalls = new Semaphore(0);
    private final Thread resolver = new Thread(this::keepAddressesFresh, "belfry-hazelcast-resolver");
    private final Semaphore resolverCalls = new Semaphore(0);

    private volatile ClusterPlan plan;
    private volatile @Nullable HazelcastEngine engine;
    private volatile boolean closed;

    // Confined to the keeper, once that runs.
    private List<String> reported = List.of();
    private long ticks;

    private HazelcastSession(ClusterPlan plan, Profile self, ProxyListener listener) {
        this.plan = plan;
        this.self = self;
        this.listener = listener;
        roster = new HazelcastRoster(listener, System::nanoTime);
    }

    static HazelcastSession open(ClusterPlan plan, ProxyListener listener) throws IOException {
        // Keys seal the frames, and leave Hazelcast's own protocol open to whoever reaches the port.
        Address address = HazelcastAddressBook.addressOf(plan.self(), plan.unsecuredBindAddress());
        Profile self = new Profile(plan.self().name(), address, System.currentTimeMillis());
        HazelcastSession session = new HazelcastSession(plan, self, listener);
        session.startEngine(Optional.empty());
        for (Thread thread : List.of(session.resolver, session.keeper)) {
            thread.setDaemon(true);
            thread.start();
        }
        return session;
    }

    @Override
    public int maxFrameBytes() {
        return FrameOperation.MAX_FRAME_BYTES;
    }

    @Override
    public void send(String member, byte[] frame) {
        if (frame.length > maxFrameBytes()) {
            throw new IllegalArgumentException(
                    "A frame of %d bytes is over the limit of %d".formatted(frame.length, maxFrameBytes()));
        }
        HazelcastEngine running = engine;
        if (running != null) {
            running.send(member, frame);
        }
    }

    @Override
    public void update(ClusterPlan plan) {
        this.plan = plan;
        resolverCalls.release();
    }

    @Override
    public void close() {
        closed = true;
        keeperCalls.release();
        resolverCalls.release();
        boolean interrupted = Thread.interrupted();
        try {
            keeper.join(TimeUnit.SECONDS.toMillis(20));
            // A look-up cannot be interrupted. If one hangs, its thread ends when it returns.
            resolver.join(TimeUnit.SECONDS.toMillis(2));
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The running instance, or empty while it is being replaced. */
    Optional<HazelcastEngine> engine() {
        return Optional.ofNullable(engine);
    }

    private void keepEngineRunning() {
        while (!closed) {
            try {
                HazelcastEngine running = engine;
                if (running == null) {
                    startEngine(Optional.empty());
                } else {
                    tend(running);
                }
                pause(keeperCalls, TICK);
            } catch (IOException e) {
                report(List.of(String.valueOf(e.getMessage())));
                pause(keeperCalls, RETRY);
            } catch (RuntimeException | Error e) {
                LOG.warn("Looking after Hazelcast failed; it is tried again shortly.", e);
                pause(keeperCalls, RETRY);
            }
        }
        stopEngine();
    }

    private void tend(HazelcastEngine running) {
        Island home = running.island().orElse(null);
        if (home == null) {
            LOG.warn("Hazelcast stopped by itself, and is started again.");
            stopEngine();
            return;
        }
        running.refreshRoster();
        long now = System.nanoTime();
        strangers.forget(home, now);
        Map<Address, String> listed = addresses.listed();
        report(Stream.concat(addresses.problems().stream(), strangers.problems(home, listed).stream())
                .toList());

        Optional<Address> destination = strangers.destination(home, now);
        if (destination.isPresent()) {
            moveTo(destination.get());
        } else if (home.rivalOf(self).isPresent()) {
            // Two nodes with one name joined at the same moment, and this one came second.
            stopEngine();
        } else if (++ticks <= EAGER_TICKS || ticks % TICKS_PER_GREETING == 0) {
            running.hangUpOnSilentStrangers(home);
            running.sendKeepalives();
            Stream.concat(listed.keySet().stream(), strangers.masters(home).stream())
                    .distinct()
                    .filter(address -> !home.holds(address))
                    .forEach(address -> running.send(new GreetingOperation(home, false), address));
        }
    }

    private void moveTo(Address master) {
        LOG.debug("Joining the island of {}", master);
        stopEngine();
        try {
            startEngine(Optional.of(master));
            keeperCalls.release();
        } catch (IOException e) {
            LOG.debug("The island of {} did not let this node in, so it is alone for now", master, e);
        }
    }

    private void onGreeting(GreetingOperation greeting) {
        HazelcastEngine running = engine;
        Island home = running == null ? null : running.island().orElse(null);
        // Ignores greetings from our own members: a node that was dropped while frozen must not answer with its stale
        // member list.
        if (running == null
                || home == null
                || home.holds(greeting.island().witness().address())) {
            return;
        }
        strangers.heard(greeting.island(), System.nanoTime());
        if (!greeting.isAnswer()) {
            running.send(new GreetingOperation(home, true), greeting.getConnection());
        }
    }

    private void startEngine(Optional<Address> master) throws IOException {
        HazelcastEngine started = HazelcastEngine.start(plan.clusterName(), self, master, roster, this::onGreeting);
        engine = started;
        ticks = 0;
        started.onMembershipChange(keeperCalls::release);
    }

    private void stopEngine() {
        HazelcastEngine running = engine;
        if (running != null) {
            engine = null;
            roster.update(List.of());
            running.stop();
        }
    }

    private void report(List<String> problems) {
        if (!problems.equals(reported)) {
            reported = problems;
            listener.onProblems(problems);
        }
    }

    private void keepAddressesFresh() {
        while (!closed) {
            addresses.refresh(plan);
            pause(resolverCalls, RESOLVE);
        }
    }

    private static void pause(Semaphore calls, Duration most) {
        try {
            if (calls.tryAcquire(most.toNanos(), TimeUnit.NANOSECONDS)) {
                calls.drainPermits();
            }
        } catch (InterruptedException e) {
            LOG.debug("Interrupted, but only close() ends this thread", e);
        }
    }
}
