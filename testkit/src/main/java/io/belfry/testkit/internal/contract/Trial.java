package io.belfry.testkit.internal.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.spi.DistributedPubSubProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** The sessions of one cluster, under a name that no other has. For the test's thread. */
public final class Trial implements AutoCloseable {
    private final String cluster = newClusterName();
    private final Supplier<DistributedPubSubProxy> providers;
    private final List<Peer> peers = new ArrayList<>();

    public Trial(Supplier<DistributedPubSubProxy> providers) {
        this.providers = providers;
    }

    /** Opens a session for one of the listed members. */
    public Peer start(Seat self, Seat... members) throws IOException {
        Peer peer = new Peer(providers.get(), new SeatingPlan(cluster, self, List.of(members)));
        peers.add(peer);
        return peer;
    }

    /** Waits until each of these reaches exactly the others, and frames have gone each way between them. */
    public void awaitCluster(Peer... members) {
        List<Peer> all = List.of(members);
        Waits.until(() -> "one cluster, but " + all, () -> all.stream().allMatch(peer -> peer.reachesExactly(all)));
        for (Peer from : all) {
            all.stream().filter(to -> !to.equals(from)).forEach(from::greet);
        }
    }

    /** Closes every session, and fails if the provider broke a rule on the way. */
    @Override
    public void close() {
        List<String> breaches =
                peers.stream().flatMap(peer -> peer.breaches().stream()).toList();
        peers.forEach(Peer::close);
        assertEquals(List.of(), breaches, "Rules that the provider broke");
    }

    static String newClusterName() {
        return "contract-" + UUID.randomUUID();
    }
}
