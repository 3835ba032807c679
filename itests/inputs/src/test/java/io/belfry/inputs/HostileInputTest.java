package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.api.NotificationListener;
import io.belfry.api.data.DataPath;
import io.belfry.events.QueryTarget;
import io.belfry.log.disk.IdentityTarget;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.SharedQueueMemory;
import io.belfry.provider.hazelcast.GreetingTarget;
import io.belfry.testkit.TestCluster;
import io.belfry.tree.state.TreeMachine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Input that never ends, or is made to do harm, in a heap of 256 MB. */
class HostileInputTest {
    private static final String SECRET = "4111-1111";

    @EventType("card")
    record Card(int number, Map<String, Integer> owners, String pin) implements Notification {
        Card {
            if (pin != null) {
                throw new IllegalArgumentException("The pin " + pin + " is wrong.");
            }
        }
    }

    /** A start, and then one text again and again. */
    private static final class Endless extends InputStream {
        private final byte[] start;
        private final byte[] again;
        private int given;

        Endless(String start, String again) {
            this.start = start.getBytes(UTF_8);
            this.again = again.getBytes(UTF_8);
        }

        @Override
        public int read() {
            int at = given++;
            return at < start.length ? start[at] : again[(at - start.length) % again.length];
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            for (int i = 0; i < length; i++) {
                into[offset + i] = (byte) read();
            }
            return length;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"a":"   | x        | larger than the limit
        {"       | x        | larger than the limit
        {"a":    | 1        | larger than the limit
        {"a":0.  | 1        | larger than the limit
        {"a":[   | 1,       | larger than the limit
        {"a":    | [        | nested deeper
        {"a":    | {"a":    | nested deeper
        {"a":[   | {"":0},  | 32 MiB of memory
        {"a":[   | [[[0]]], | 32 MiB of memory
        {"a":    | x        | unrecognized token
        """)
    void anEndlessEventIsRefusedAfterAFewMegabytes(String start, String again, String words) throws IOException {
        var endless = new Endless(start, again);

        try (var file = EventFile.read("file", endless, EventLimits.DEFAULT, Optional.of("t"))) {
            assertThatThrownBy(file::next).isInstanceOf(IOException.class).hasMessageContaining(words);
        }
        assertThat(endless.given).isLessThan(3 << 20);
    }

    @Test
    void aPathOfMillionsOfStepsIsRefusedWithoutBeingCutUp() {
        String path = "/a".repeat(8 << 20);
        long before = Allocation.ofThisThread();

        assertThatThrownBy(() -> DataPath.parse(path)).hasMessageContaining("deeper than the limit");
        assertThat(Allocation.ofThisThread() - before).isLessThan(3L * path.length());
    }

    @Test
    void aGreetingWhoseNameClaimsMoreThanIsThereIsRefused() throws IOException {
        byte[] greeting = {0, 0, 0, 0x3A, 0x06, 'a'};

        assertThat(new GreetingTarget().accepts(greeting)).isFalse();
    }

    @Test
    void aSignIsNoHexDigitInAQuery() {
        assertThat(new QueryTarget().accepts("type=%+A".getBytes(UTF_8))).isFalse();
    }

    @Test
    void theClusterIdThatRatisReservesIsRefusedAsTheFileIsRead() throws IOException {
        assertThat(new IdentityTarget().accepts("format=1\ncluster.id=0-0-0-0-0".getBytes(UTF_8)))
                .isFalse();
    }

    @Test
    void aSnapshotThatNestsWithoutEndIsRefusedAndOverflowsNoStack() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeByte(1);
        out.writeLong(1);
        for (int i = 0; i < 100_000; i++) {
            out.writeByte(2);
            out.writeLong(1);
            out.writeInt(1);
            out.writeUTF("a");
        }

        assertThatThrownBy(() ->
                        new TreeMachine().restore(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("deeper than any tree");
    }

    @Test
    void anEventThatDoesNotFitItsRecordIsLoggedWithoutItsContent() {
        List<Map<String, ?>> payloads = List.of(
                Map.of("number", SECRET),
                Map.of("number", new BigDecimal("4111.1111")),
                Map.of("owners", Map.of(SECRET, true)),
                Map.of("pin", SECRET));
        Logged.take();
        for (Map<String, ?> payload : payloads) {
            try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
                var broker = cluster.node(1).broker();
                broker.subscribe(Card.class).to(card -> {});
                broker.subscribe(Card.class)
                        .group("own")
                        .selector((card, all) -> all)
                        .to(card -> {});

                broker.publish(JsonNotification.of("card", payload));
                cluster.settle();
            }

            assertThat(Logged.take())
                    .noneMatch(line -> line.contains("4111"))
                    .filteredOn(line -> line.contains("Cannot read card"))
                    .hasSize(2);
        }
    }

    @Test
    void queuesThatShareMemoryDropAndCountWhatFindsItFullAndGiveItAllBack() {
        var holdings = new SharedQueueMemory();
        holdings.limit(25_000, null);
        List<Object> heard = new ArrayList<>();
        class Sharing implements NotificationListener<JsonNotification>, SharedQueueMemory.Holder {
            @Override
            public void onNotification(JsonNotification notification) {
                heard.add(notification.payload().get("n"));
            }

            @Override
            public void onMissed(long count) {
                heard.add("missed " + count);
            }

            @Override
            public SharedQueueMemory sharedMemory() {
                return holdings;
            }
        }
        try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
            var unused = cluster.node(1).broker().subscribe("t").to(new Sharing());

            for (int n = 0; n < 10; n++) {
                cluster.node(1).broker().publish(JsonNotification.of("t", Map.of("n", n, "text", Probes.x(10_000))));
                if (n % 5 == 4) {
                    cluster.settle();
                }
            }
        }

        assertThat(heard).containsExactly("missed 2", 0, 1, 2, "missed 2", 5, 6, 7);
    }
}
