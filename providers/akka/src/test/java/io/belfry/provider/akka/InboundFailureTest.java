package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.awaitOneCluster;
import static io.belfry.provider.akka.AkkaNodes.eventually;
import static io.belfry.provider.akka.AkkaNodes.seat;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ExtendedActorSystem;
import akka.remote.RemoteActorRefProvider;
import akka.remote.UniqueAddress;
import akka.remote.artery.ArteryTransport;
import akka.remote.artery.OutboundHandshake.HandshakeReq;
import io.belfry.testkit.internal.contract.ListedMember;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("ci")
class InboundFailureTest {
    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.asShipped();

    /** A uid that Artery has under another association fails the stream, as one that it has half forgotten does. */
    @Test
    void aNodeWhoseInboundStreamHasFailedJoinsAgainWithANewActorSystem() throws IOException {
        ListedMember a = seat("a");
        ListedMember b = seat("b");
        AkkaNode first = nodes.start(a, b);
        AkkaNode second = nodes.start(b, a);
        awaitOneCluster(first, second);
        long uid = second.uid();

        var provider = (RemoteActorRefProvider) ((ExtendedActorSystem) first.session.system()).provider();
        var colliding = new HandshakeReq(new UniqueAddress(second.address(), first.uid()), second.address());
        ((ArteryTransport) provider.transport()).sendControl(second.address(), colliding);

        eventually(() -> assertThat(second.uid()).isNotEqualTo(uid));
        awaitOneCluster(first, second);
    }
}
