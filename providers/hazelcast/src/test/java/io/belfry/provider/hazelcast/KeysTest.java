package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.HazelcastNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.keys.InterceptingProvider;
import io.belfry.testkit.internal.keys.KeyedBroker;
import io.belfry.testkit.internal.keys.KeysContract;
import java.util.Collections;
import java.util.Comparator;
import org.junit.jupiter.api.Test;

class KeysTest extends KeysContract {
    @Override
    protected DistributedPubSubProxy newProvider() {
        return new HazelcastPubSubProxy();
    }

    @Test
    void hazelcastCarriesNoPayloadInTheClearAndAReplayedOrAlteredFrameIsRefused() {
        LoopbackMember[] seats = {LoopbackMember.vacant("a"), LoopbackMember.vacant("b")};
        InterceptingProvider relay = new InterceptingProvider(newProvider());
        KeyedBroker a = start("a", keys().of("a"), relay, seats);
        KeyedBroker b = start("b", keys().of("b"), newProvider(), seats);
        a.awaitReaching("b");
        String secret = "said-in-private".repeat(10_000);
        a.say(secret);
        byte[] frame = Collections.max(relay.sentTo("b"), Comparator.comparingInt(each -> each.length));
        byte[] altered = frame.clone();
        altered[altered.length / 2] ^= 1;
        long replayed = b.count(Counter.FRAMES_REPLAYED);

        relay.inject("b", frame);
        relay.inject("b", altered);

        eventually(() -> assertThat(b.count(Counter.FRAMES_FORGED)).isOne());
        assertThat(b.count(Counter.FRAMES_REPLAYED)).isEqualTo(replayed + 1);
        assertThat(frame).hasSizeGreaterThan(60_000);
        assertThat(relay.saw("said-in-private")).isFalse();
        a.say("afterwards");
        assertThat(b.heard()).containsExactly(secret, "afterwards");
    }
}
