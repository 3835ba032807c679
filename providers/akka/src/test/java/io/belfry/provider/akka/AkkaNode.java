package io.belfry.provider.akka;

import akka.actor.Address;
import akka.actor.ExtendedActorSystem;
import akka.cluster.Cluster;
import akka.remote.RemoteActorRefProvider;
import akka.remote.transport.ThrottlerTransportAdapter;
import com.typesafe.config.ConfigFactory;
import io.belfry.spi.ProxyListener;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A session on a real actor system, with all that it has told its listener. */
@SuppressWarnings("deprecation") // Artery's test mode is switched by the commands of classic remoting.
final class AkkaNode implements ProxyListener {
    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    record Received(String member, byte[] frame) {}

    final LoopbackPlan plan;
    final AkkaSession session;
    final Queue<Received> frames = new ConcurrentLinkedQueue<>();
    final List<Set<String>> reachableReports = new CopyOnWriteArrayList<>();
    final List<List<String>> problemReports = new CopyOnWriteArrayList<>();
    volatile Set<String> reachable = Set.of();
    volatile List<String> problems = List.of();
    volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    AkkaNode(LoopbackPlan plan, boolean cuttable) throws IOException {
        this.plan = plan;
        // Artery's test mode adds the stage that cutFrom switches.
        session = cuttable
                ? AkkaSession.open(plan, this, ConfigFactory.parseString("akka.remote.artery.advanced.test-mode=on"))
                : (AkkaSession) new AkkaPubSubBrokerProxy().open(plan, this);
    }

    AkkaNode(LoopbackPlan plan, String settings) throws IOException {
        this.plan = plan;
        session = AkkaSession.open(plan, this, ConfigFactory.parseString(settings));
    }

    String name() {
        return plan.self().name();
    }

    Address address() {
        return AkkaEngine.address(
                new InetSocketAddress(plan.self().host(), plan.self().port()));
    }

    Cluster akka() {
        return Cluster.get(session.system());
    }

    long uid() {
        return akka().selfUniqueAddress().longUid();
    }

    /** Drops all traffic with those nodes, for as long as this actor system lasts. */
    void cutFrom(AkkaNode... others) {
        throttle(ThrottlerTransportAdapter.blackholeThrottleMode(), others);
    }

    /** Ends without those nodes hearing of it. */
    void kill(AkkaNode... others) {
        cutFrom(others);
        session.close();
    }

    void reconnectTo(AkkaNode... others) {
        throttle(ThrottlerTransportAdapter.unthrottledThrottleMode(), others);
    }

    private void throttle(ThrottlerTransportAdapter.ThrottleMode mode, AkkaNode... others) {
        var provider = (RemoteActorRefProvider) ((ExtendedActorSystem) session.system()).provider();
        for (AkkaNode other : others) {
            provider.transport()
                    .managementCommand(new ThrottlerTransportAdapter.SetThrottle(
                            other.address(), ThrottlerTransportAdapter.bothDirection(), mode));
        }
    }

    @Override
    public void onReachable(Set<String> members) {
        reachableReports.add(members);
        reachable = members;
    }

    @Override
    public void onFrame(String member, byte[] frame) {
        gate.join();
        frames.add(new Received(member, frame));
    }

    @Override
    public void onProblems(List<String> problems) {
        problemReports.add(problems);
        this.problems = problems;
    }
}
