package io.belfry.testkit.internal.keys;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.contract.LoopbackMember;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What keys must achieve on every provider. The members a, b and c have keys in {@link #keys}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class KeysContract {
    private final List<KeyedBroker> started = new ArrayList<>();
    private @Nullable TestKeys keys;

    protected abstract DistributedPubSubProxy newProvider();

    protected final TestKeys keys() {
        return Objects.requireNonNull(keys);
    }

    /** Starts a member, which is closed after the test. */
    protected final KeyedBroker start(
            String name, @Nullable Path own, DistributedPubSubProxy provider, LoopbackMember... seats) {
        KeyedBroker member = new KeyedBroker(name, own, provider, seats);
        started.add(member);
        return member;
    }

    @BeforeAll
    final void makeKeys(@TempDir Path folder) throws IOException, InterruptedException {
        keys = TestKeys.create(folder, "a", "b", "c");
    }

    @AfterEach
    final void stopMembers() {
        started.parallelStream().forEach(KeyedBroker::close);
        started.clear();
    }

    @Test
    final void aNodeWithoutKeysOrWithAnothersCannotJoinSendOrReadUntilItGetsItsOwn(@TempDir Path elsewhere)
            throws IOException, InterruptedException {
        LoopbackMember[] seats = {
            LoopbackMember.vacant("a"),
            LoopbackMember.vacant("b"),
            LoopbackMember.vacant("c"),
            LoopbackMember.vacant("d")
        };
        Path foreignKeys = TestKeys.create(elsewhere, "d").of("d");
        KeyedBroker keyless = start("c", null, newProvider(), seats);
        KeyedBroker foreign = start("d", foreignKeys, newProvider(), seats);
        KeyedBroker a = start("a", keys().of("a"), newProvider(), seats);
        KeyedBroker b = start("b", keys().of("b"), newProvider(), seats);

        a.awaitProblem(" c,? is refused: it has no keys");
        a.awaitProblem(" d is refused: its keys are not this cluster's");
        foreign.awaitProblem(" a is refused: its keys are not this cluster's");
        a.awaitReaching("b");

        assertEquals(List.of(), keyless.reaches());
        assertEquals(List.of(), foreign.reaches());
        assertEquals(1, keyless.mention("keyless").chosen());
        assertEquals(1, foreign.mention("foreign").chosen());
        assertEquals(2, a.mention("private").chosen());
        keyless.awaitHeard("keyless");
        foreign.awaitHeard("foreign");
        List.of(a, b).forEach(member -> member.awaitHeard("private"));

        keyless.use(keys().of("c"));
        keyless.awaitReaching("a", "b");
        assertEquals(3, keyless.mention("admitted").chosen());
        List.of(a, b, keyless).forEach(member -> member.awaitHeard("admitted"));

        assertEquals(List.of("private", "admitted"), a.heard());
        assertEquals(List.of("private", "admitted"), b.heard());
        assertEquals(List.of("keyless", "admitted"), keyless.heard());
        assertEquals(List.of("foreign"), foreign.heard());
    }
}
