package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.received;
import static io.belfry.model.internal.Events.remote;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("UnusedVariable")
class EventKeyTest {
    private static final EventKey KEY = EventKey.at("/key");

    record Keyed(Object key) implements Notification {}

    record Port(String node, long number, Set<String> tags) {}

    record OnPort(Port key) implements Notification {}

    private static long hash(Object key) {
        return KEY.hash(local(new Keyed(key)));
    }

    @Test
    void aNumberIsTheSameKeyInAnyClass() {
        assertThat(Stream.of(7L, (short) 7, 7.0, 7f, BigInteger.valueOf(7), new BigDecimal("7.00"))
                        .map(EventKeyTest::hash))
                .containsOnly(hash(7));
        assertThat(Stream.of(0.1f, new BigDecimal("0.10")).map(EventKeyTest::hash))
                .containsOnly(hash(0.1));
        assertThat(hash(BigInteger.TEN.pow(30))).isEqualTo(hash(1e30));
        assertThat(hash(-0.0)).isEqualTo(hash(0));
    }

    @Test
    void anObjectIsTheSameKeyInAnyFormAndOrder() {
        OnPort record = new OnPort(new Port("s1", 7, Set.of("a", "b")));
        JsonNotification schemaless = json("t", "{'key':{'tags':['b','a'],'number':7.0,'node':'s1'}}");

        for (EventKey key : List.of(KEY, EventKey.at("/key/number"))) {
            assertThat(Stream.of(remote(record), local(schemaless), remote(schemaless))
                            .map(key::hash))
                    .containsOnly(key.hash(local(record)))
                    .doesNotContain(hash(null));
        }
    }

    @Test
    void aKeyThatIsMissingOrUnreadableHashesAsNull() {
        assertThat(Stream.of(local(json("t", "{}")), local(new Notification() {}), received(new byte[3]))
                        .map(KEY::hash))
                .containsOnly(hash(null));
    }

    @Test
    void differentKeysHashDifferently() {
        assertThat(Stream.<Object>of(
                                null,
                                0,
                                1,
                                "1",
                                "",
                                true,
                                false,
                                1.5,
                                List.of(),
                                List.of(1),
                                Map.of(),
                                Map.of("a", "b"),
                                Map.of("b", "a"),
                                BigInteger.TWO.pow(64))
                        .map(EventKeyTest::hash))
                .doesNotHaveDuplicates();
    }

    @Test
    void similarKeysSpreadOverEveryBit() {
        for (IntFunction<Object> keys : List.<IntFunction<Object>>of(i -> i, i -> "openflow:" + i)) {
            List<Long> hashes = IntStream.range(0, 10_000)
                    .mapToObj(i -> hash(keys.apply(i)))
                    .toList();
            assertThat(hashes).doesNotHaveDuplicates();
            for (int bit = 0; bit < Long.SIZE; bit++) {
                long mask = 1L << bit;
                assertThat(hashes.stream().filter(hash -> (hash & mask) != 0).count())
                        .isBetween(4750L, 5250L);
            }
        }
    }

    @Test
    void theHashStaysAsItIsSoThatMembersOfDifferentVersionsAgree() {
        assertThat(hash("openflow:7")).isEqualTo(-5824432623736600893L);
        assertThat(hash(7)).isEqualTo(-1830642326893942270L);
    }
}
