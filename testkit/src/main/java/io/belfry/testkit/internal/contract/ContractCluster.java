package io.belfry.testkit.internal.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.spi.DistributedPubSubProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** The sessions of one cluster, under a name that no other has. For the test's thread. */
public final class ContractCluster implements AutoCloseable {
    private final String cluster = newClusterName();
    private final Supplier<DistributedPubSubProxy> providers;
    private final List<TestSession> peers = new ArrayList<>();

    public ContractCluster(Supplier<DistributedPubSubProxy> providers) {
        this.providers = providers;
    }

    /** Opens a session for one of the listed members. */
    public TestSession start(LoopbackMember self, LoopbackMember... members) throws IOException {
        TestSession peer = new TestSession(providers.get(), new LoopbackPlan(cluster, self, List.of(members)));
        peers.add(peer);
        return peer;
    }

    /** Waits until each of these reaches exactly the others, and frames have gone each way between them. */
    public void awaitCluster(TestSession... members) {
        List<TestSession> all = List.of(members);
        Waits.until(() -> "one cluster, but " + all, () -> all.stream().allMatch(peer -> peer.reachesExactly(all)));
        for (TestSession from : all) {
            all.stream().filter(to -> !to.equals(from)).forEach(from::greet);
        }
    }

    /** Closes every session, and fails if the provider broke a rule on the way. */
    @Override
    public void close() {
        List<String> breaches =
                peers.stream().flatMap(peer -> peer.breaches().stream()).toList();
        peers.forEach(TestSession::close);
        assertEquals(List.of(), breaches, "Rules that the provider broke");
    }

    static String newClusterName() {
        return "contract-" + UUID.randomUUID();
    }
}
