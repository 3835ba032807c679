package io.belfry.inputs.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import io.belfry.testkit.internal.world.VirtualWorld;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Two real brokers on a virtual clock. The second can be left out, and frames made up in its name. */
final class BrokerPair implements AutoCloseable {
    static final String NEAR = "node-1";
    static final String FAR = "node-2";

    private static final MessageProperties RELIABLY =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    record Tick(int n, String text) implements Notification {}

    /** What the near member has been sent, and has sent. */
    final List<byte[]> received = new ArrayList<>();

    final List<byte[]> sent = new ArrayList<>();

    private final VirtualWorld world = new VirtualWorld(1);
    private final Map<String, ProxyListener> callbacks = new HashMap<>();
    private final List<NotificationBrokerImpl> brokers = new ArrayList<>();
    private final List<Tick> heard = new ArrayList<>();
    private final BrokerClient near = start(NEAR, FAR);

    BrokerPair() {
        near.subscribe(Tick.class).selector(Selectors.all()).to(heard::add);
        near.subscribe(Tick.class).group("own").selector((tick, all) -> all).to(tick -> {});
    }

    /** Has a real far member say everything that members say to each other. */
    static BrokerPair conversation() {
        var pair = new BrokerPair();
        BrokerClient far = pair.start(FAR, NEAR);
        var filter = NotificationFilter.builder().payload("/n", "[0-4]").build();
        var keyed = far.subscribe(Tick.class)
                .group("keyed")
                .selector(Selectors.byKey("/n"))
                .filter(filter)
                .to(tick -> {});
        pair.pass(20);
        var loaded = far.subscribe("*")
                .group("loaded")
                .selector(Selectors.leastLoaded())
                .capacity(2)
                .to(tick -> {});
        pair.pass(20);
        for (BrokerClient from : List.of(far, pair.near)) {
            for (int n = 0; n < 3; n++) {
                from.publish(new Tick(n, "at most once"));
                var unused = from.publish(new Tick(n, "at least once"), RELIABLY);
            }
        }
        pair.brokers.forEach(broker -> broker.view().subscriptions());
        pair.pass(120);
        keyed.close();
        loaded.close();
        pair.pass(220);
        assertEquals(12, pair.heard.size());
        return pair;
    }

    /** Hands the near member a frame, and returns whether it has yet found none damaged or foreign. */
    boolean deliver(byte[] frame) {
        callbacks.get(NEAR).onFrame(FAR, frame);
        pass(1);
        Map<Counter, Long> counts = brokers.get(0).view().counters();
        return Stream.of(Counter.FRAMES_DAMAGED, Counter.FRAMES_FOREIGN, Counter.FRAMES_UNKNOWN_VERSION)
                .allMatch(counter -> counts.get(counter) == 0);
    }

    /** Whether the frames so far have established the link. */
    boolean hasMet() {
        return brokers.get(0).view().members().stream()
                .allMatch(member -> member.incarnation().isPresent());
    }

    /** Whatever it was told, the near member still serves its own, shows its state, and meets a real member. */
    void checkThatItGoesOn(int salt) {
        var own = new Tick(-1, "own " + salt);
        near.publish(own);
        var unused = near.publish(own, RELIABLY);
        var shown = brokers.get(0).view().subscriptions().toCompletableFuture();
        await("its subscriptions and its own event", () -> shown.isDone() && heard.contains(own));
        shown.join().forEach(SubscriptionView::filter);
        var late = near.subscribe(Tick.class)
                .group("late " + salt)
                .selector(Selectors.all())
                .to(heard::add);

        // The fuzzer must not know the id of the real member's link, which comes from the clock.
        pass(Math.floorMod(salt, 500));
        BrokerClient far = start(FAR, NEAR);
        await(
                "the members to meet",
                () -> brokers.get(1).view().members().stream()
                        .anyMatch(member -> member.name().equals(NEAR) && member.subscriptions() == 3));
        var receipt = far.publish(new Tick(-2, "far"), RELIABLY).toCompletableFuture();
        await("a receipt", receipt::isDone);
        // The made-up member may have left groups behind, which have now ended.
        assertTrue(receipt.join().chosen() > 0);
        late.close();
    }

    private void await(String what, BooleanSupplier done) {
        for (int waited = 0; !done.getAsBoolean(); waited += 250) {
            assertTrue(waited < 20_000, what);
            pass(250);
        }
    }

    private void pass(int millis) {
        long end = world.platform().nanoTime() + millis * 1_000_000L;
        while (world.platform().nanoTime() < end) {
            world.platform().park(end - world.platform().nanoTime());
        }
    }

    private BrokerClient start(String name, String other) {
        var settings = Settings.parse(Map.of(
                "member.name",
                name,
                "members",
                NEAR + "=127.0.0.1:1," + FAR + "=127.0.0.1:2",
                "absence.limit.millis",
                5000));
        var broker = NotificationBrokerImpl.start(settings, world.newMachine(), brokers.size() + 1);
        brokers.add(broker);
        broker.useProvider(new Wire(name, other));
        // Less than a millisecond, so that both ends of a first link have the same id at each run.
        world.platform().park(1_000_000);
        return broker.client("inputs", BrokerPair.class.getClassLoader());
    }

    @Override
    public void close() {
        world.close();
    }

    private final class Wire implements DistributedPubSubProxy, ProxySession {
        private final String self;
        private final String other;
        private final ArrayDeque<byte[]> underWay = new ArrayDeque<>();

        Wire(String self, String other) {
            this.self = self;
            this.other = other;
        }

        @Override
        public String name() {
            return "wire";
        }

        @Override
        public ProxySession open(ClusterPlan plan, ProxyListener listener) {
            callbacks.put(self, listener);
            listener.onReachable(Set.of(other));
            return this;
        }

        @Override
        public int maxFrameBytes() {
            return 4096;
        }

        @Override
        public void send(String member, byte[] frame) {
            (self.equals(NEAR) ? sent : received).add(frame);
            if (callbacks.containsKey(other)) {
                underWay.add(frame);
                world.platform().schedule(() -> callbacks.get(other).onFrame(self, underWay.remove()), 100_000);
            }
        }

        @Override
        public void update(ClusterPlan plan) {}

        @Override
        public void close() {}
    }
}
