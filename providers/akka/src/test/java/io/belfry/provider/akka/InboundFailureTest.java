package io.belfry.provider.akka;

import static io.belfry.provider.akka.Nodes.awaitOneCluster;
import static io.belfry.provider.akka.Nodes.eventually;
import static io.belfry.provider.akka.Nodes.seat;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ExtendedActorSystem;
import akka.remote.RemoteActorRefProvider;
import akka.remote.UniqueAddress;
import akka.remote.artery.ArteryTransport;
import akka.remote.artery.OutboundHandshake.HandshakeReq;
import io.belfry.testkit.internal.contract.Listed;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("ci")
class InboundFailureTest {
    @RegisterExtension
    final Nodes nodes = Nodes.asShipped();

    /** A uid that Artery has under another association fails the stream, as one that it has half forgotten does. */
    @Test
    void aNodeWhoseInboundStreamHasFailedJoinsAgainWithANewActorSystem() throws IOException {
        Listed a = seat("a");
        Listed b = seat("b");
        Node first = nodes.start(a, b);
        Node second = nodes.start(b, a);
        awaitOneCluster(first, second);
        long uid = second.uid();

        var provider = (RemoteActorRefProvider) ((ExtendedActorSystem) first.session.system()).provider();
        var colliding = new HandshakeReq(new UniqueAddress(second.address(), first.uid()), second.address());
        ((ArteryTransport) provider.transport()).sendControl(second.address(), colliding);

        eventually(() -> assertThat(second.uid()).isNotEqualTo(uid));
        awaitOneCluster(first, second);
    }
}
