package io.belfry.provider.akka;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.keys.KeyedBroker;
import io.belfry.testkit.internal.keys.KeysContract;
import io.belfry.testkit.internal.keys.RecordingRelay;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class KeysTest extends KeysContract {
    /** Tells the others the relay's port as its own. */
    private record Behind(RecordingRelay relay) implements DistributedPubSubProxy {
        @Override
        public String name() {
            return "akka";
        }

        @Override
        public boolean securesFrames() {
            return new AkkaPubSubBrokerProxy().securesFrames();
        }

        @Override
        public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
            return AkkaSession.open(
                    plan, listener, ConfigFactory.parseString("akka.remote.artery.canonical.port=" + relay.port()));
        }
    }

    @Override
    protected DistributedPubSubProxy newProvider() {
        return new AkkaPubSubBrokerProxy();
    }

    @Test
    void withKeysARelayReadsNothingAndThePortDemandsACertificate() throws Exception {
        LoopbackMember seatOfA = LoopbackMember.vacant("a");
        LoopbackMember seatOfB = LoopbackMember.vacant("b");
        try (RecordingRelay relay = new RecordingRelay(seatOfB.port())) {
            KeyedBroker a = start("a", null, newProvider(), seatOfA, new LoopbackMember("b", relay.port()));
            KeyedBroker b = start("b", null, new Behind(relay), seatOfA, seatOfB);
            a.awaitReaching("b");
            a.say("said-in-the-open");

            a.leaveFor(keys().of("a"));
            b.use(keys().of("b"));
            a.awaitReaching("b");
            long before = relay.bytes();
            String secret = "said-in-private".repeat(20_000);
            a.say(secret);

            assertThat(b.heard()).containsExactly("said-in-the-open", secret);
            assertThat(relay.bytes() - before).isGreaterThan(secret.length());
            assertThat(relay.saw("said-in-the-open")).isTrue();
            assertThat(relay.saw("said-in-private")).isFalse();
            assertThat(keys().isStrangerTurnedAway(seatOfA.port())).isTrue();
            assertThat(keys().isLetIn("c", seatOfA.port())).isTrue();
        }
    }
}
