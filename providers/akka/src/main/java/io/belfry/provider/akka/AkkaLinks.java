package io.belfry.provider.akka;

import akka.actor.ActorRef;
import akka.actor.Address;
import io.belfry.spi.ProxyListener;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The way to each reachable member. The actor changes it, and the broker's threads send through it. */
final class AkkaLinks {
    private record Routes(ActorRef sender, Map<String, ActorRef> receivers) {}

    private final ProxyListener listener;
    private volatile Routes routes = new Routes(ActorRef.noSender(), Map.of());

    AkkaLinks(ProxyListener listener) {
        this.listener = listener;
    }

    /** Puts the frame straight into Artery's queue for that member. */
    void send(String member, byte[] frame) {
        Routes now = routes;
        ActorRef receiver = now.receivers().get(member);
        if (receiver != null) {
            receiver.tell(frame, now.sender());
        }
    }

    boolean reaches(String member) {
        return routes.receivers().containsKey(member);
    }

    Optional<Address> addressOf(String member) {
        return Optional.ofNullable(routes.receivers().get(member))
                .map(actor -> actor.path().address());
    }

    void receive(String member, byte[] frame) {
        listener.onFrame(member, frame);
    }

    void replace(ActorRef sender, Map<String, ActorRef> receivers) {
        Set<String> before = routes.receivers().keySet();
        routes = new Routes(sender, Map.copyOf(receivers));
        if (!before.equals(receivers.keySet())) {
            listener.onReachable(Set.copyOf(receivers.keySet()));
        }
    }
}
