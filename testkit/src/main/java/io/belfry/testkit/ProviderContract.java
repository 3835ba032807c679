package io.belfry.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.contract.ContractBrokers;
import io.belfry.testkit.internal.contract.ContractCluster;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.TestSession;
import io.belfry.testkit.internal.contract.ThreadCensus;
import io.belfry.testkit.internal.contract.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Holds a provider to what {@link io.belfry.spi} promises. Extend it in a JUnit Jupiter test:
 *
 * <pre>{@code
 * class PigeonContractTest extends ProviderContract {
 *     protected DistributedPubSubProxy newProvider() {
 *         return new PigeonProxy();
 *     }
 * }
 * }</pre>
 *
 * <p>All members run in this JVM, at 127.0.0.1, each with ten free ports from its base port on. Every test has a
 * cluster name of its own, so the tests may run in parallel and share a server. Once a first frame has arrived between
 * two members, the contract expects none to be lost, since nothing fails. It cannot kill a process or cut a network:
 * those faults are for the provider's own tests.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
public abstract class ProviderContract {
    private static final int WINDOW_BYTES = 1 << 20;
    private static final int WINDOW_FRAMES = 256;
    private static final int LEAST_MAX_FRAME_BYTES = 4096;

    private final LoopbackMember a = LoopbackMember.vacant("a");
    private final LoopbackMember b = LoopbackMember.vacant("node-2.example");
    private final LoopbackMember c = LoopbackMember.vacant("C_3");
    private final Random random = new Random(1);

    record Numbered(int number, String padding) implements Notification {}

    /** For the subclass, which JUnit makes anew for each test. */
    protected ProviderContract() {}

    /** Makes the provider for one member. It is called for each session, and not always on the test's thread. */
    protected abstract DistributedPubSubProxy newProvider();

    @Test
    final void membersMeetWithoutTheFirstListedWhichJoinsLater() throws IOException {
        try (ContractCluster trial = new ContractCluster(this::newProvider)) {
            TestSession third = trial.start(c, a, b, c);
            third.send(a.name(), frames(3, 100));
            third.send("unlisted", frames(3, 100));
            TestSession second = trial.start(b, a, b, c);
            trial.awaitCluster(second, third);
            assertEquals(Set.of(b.name()), third.met(), "Only a member that runs is reachable");

            trial.awaitCluster(trial.start(a, a, b, c), second, third);
        }
    }

    @Test
    final void fullWindowsOfFramesUpToTheLargestArriveWholeAndInOrder() throws IOException {
        try (ContractCluster trial = new ContractCluster(this::newProvider)) {
            TestSession first = trial.start(a, a, b, c);
            TestSession second = trial.start(b, a, b, c);
            TestSession third = trial.start(c, a, b, c);
            trial.awaitCluster(first, second, third);
            int largest = first.maxFrameBytes();
            assertTrue(largest >= LEAST_MAX_FRAME_BYTES, "The largest frame has only " + largest + " bytes");

            for (int round = 0; round < 3; round++) {
                for (int size : new int[] {1, WINDOW_BYTES / WINDOW_FRAMES, largest}) {
                    int count = Math.max(1, Math.min(WINDOW_FRAMES, WINDOW_BYTES / size));
                    List<byte[]> toSecond = frames(count, size);
                    List<byte[]> toThird = frames(count, size);
                    List<byte[]> between = frames(count, size);
                    first.send(b.name(), toSecond);
                    first.send(c.name(), toThird);
                    second.send(c.name(), between);
                    second.expect(first, toSecond);
                    third.expect(first, toThird);
                    third.expect(second, between);
                }
            }
        }
    }

    @Test
    final void aMemberThatLeavesIsUnreachableUntilItReturnsUnderTheSameAddress() throws IOException {
        try (ContractCluster trial = new ContractCluster(this::newProvider)) {
            TestSession first = trial.start(a, a, b, c);
            TestSession second = trial.start(b, a, b, c);
            TestSession third = trial.start(c, a, b, c);
            trial.awaitCluster(first, second, third);

            first.close();
            second.send(a.name(), frames(3, 100));
            trial.awaitCluster(second, third);
            first = trial.start(a, a, b, c);
            trial.awaitCluster(first, second, third);

            // This member restarts at once, perhaps before the others notice that it left.
            third.close();
            trial.awaitCluster(first, second, trial.start(c, a, b, c));
        }
    }

    @Test
    final void aNewMemberJoinsThoughTheOthersDoNotListIt() throws IOException {
        try (ContractCluster trial = new ContractCluster(this::newProvider)) {
            TestSession first = trial.start(a, a, b);
            TestSession second = trial.start(b, a, b);
            trial.awaitCluster(first, second);

            trial.awaitCluster(first, second, trial.start(c, a, b, c));
        }
    }

    @Test
    final void membersThatStartedApartMeetOnceTheirListsAreUpdated() throws IOException {
        try (ContractCluster trial = new ContractCluster(this::newProvider)) {
            TestSession first = trial.start(a, a);
            TestSession second = trial.start(b, b);

            first.update(a, b);
            second.update(a, b);

            trial.awaitCluster(first, second);
        }
    }

    @Test
    final void aMemberOfAnotherClusterIsIgnoredEvenAtAListedAddress() throws IOException {
        LoopbackMember d = LoopbackMember.vacant("d");
        try (ContractCluster ours = new ContractCluster(this::newProvider);
                ContractCluster theirs = new ContractCluster(this::newProvider)) {
            TestSession first = ours.start(a, a, b, c, d);
            TestSession stranger = theirs.start(b, a, b, c, d);
            TestSession third = ours.start(c, a, b, c, d);
            TestSession otherStranger = theirs.start(d, a, b, c, d);
            ours.awaitCluster(first, third);
            theirs.awaitCluster(stranger, otherStranger);

            stranger.send(a.name(), frames(3, 100));
            first.send(b.name(), frames(3, 100));
            theirs.awaitCluster(stranger, otherStranger);
            ours.awaitCluster(first, third);

            assertEquals(Set.of(c.name()), first.met(), "Those whom a member met");
            assertEquals(Set.of(d.name()), stranger.met(), "Those whom the other cluster's member met");
        }
    }

    @Test
    final void aClosedSessionLeavesNoPortAndNoThread() throws InterruptedException {
        ThreadCensus.assertNoneLeftBy(() -> {
            try (ContractCluster trial = new ContractCluster(this::newProvider)) {
                trial.awaitCluster(trial.start(a, a, b, c), trial.start(b, a, b, c));
                // This one is closed while it is still looking for the others.
                trial.start(c, a, b, c).close();
            }
            for (LoopbackMember seat : List.of(a, b, c)) {
                assertEquals(List.of(), seat.takenPorts(), "Ports that are open after the close");
            }
            return null;
        });
    }

    @Test
    final void brokersConfirmEveryEventAndDeliverItOnceAndInOrder() {
        List<Numbered> events = IntStream.range(0, 2000)
                .mapToObj(number -> new Numbered(number, "x".repeat(number % 500 == 0 ? 100_000 : 100)))
                .toList();
        MessageProperties confirmed =
                MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();
        Queue<Numbered> heard = new ConcurrentLinkedQueue<>();
        try (ContractBrokers brokers = new ContractBrokers(a, b)) {
            NotificationProviderService publisher = brokers.start(a, newProvider());
            NotificationProviderService subscriber = brokers.start(b, newProvider());
            brokers.awaitCluster();
            CompletableFuture<Void> spread = subscriber
                    .subscribe(Numbered.class)
                    .selector(Selectors.all())
                    .to(heard::add)
                    .spread()
                    .toCompletableFuture();
            Waits.until(() -> "the subscription to spread", spread::isDone);

            List<CompletableFuture<Receipt>> receipts = events.stream()
                    .map(event -> publisher.publish(event, confirmed).toCompletableFuture())
                    .toList();

            assertTrue(receipts.stream().allMatch(receipt -> receipt.join().delivered()), "All are confirmed");
            assertIterableEquals(events, heard);
        }
    }

    private List<byte[]> frames(int count, int size) {
        List<byte[]> frames = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] frame = new byte[size];
            random.nextBytes(frame);
            frames.add(frame);
        }
        return frames;
    }
}
