package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.simulation.ApplicationSimulation;
import io.belfry.testkit.internal.simulation.ConsumerSimulation;
import io.belfry.testkit.internal.simulation.OwnerSimulation;
import io.belfry.testkit.internal.simulation.Simulation;
import io.belfry.testkit.internal.simulation.StorageSimulation;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Breaks the broker's own source in one place, compiles that, and sees the simulation's checker notice. */
@Tag("ci")
class PlantedFaultsTest {
    private static final String LINK = "../dispatcher-bundle/src/main/java/io/belfry/dispatcher/internal/link/";
    private static final String IMPL = "../impl-bundle/src/main/java/io/belfry/impl/";
    private static final String STORAGE = "../storage/%1$s/src/main/java/io/belfry/%1$s/%2$s.java";
    private static final int SEEDS = 200;
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path broken;

    private Class<?> simulation = Simulation.class;

    @Test
    void aSkippedResendIsCaught() throws Exception {
        plant(LINK + "ResendLog.java", "lost.add(segment);", "");

        assertCaught(verdict -> verdict.contains("to come to rest") && verdict.contains("UNCONFIRMED="));
    }

    @Test
    void aRepeatedSegmentThatIsLetThroughIsCaught() throws Exception {
        plant(
                LINK + "Resequencer.java",
                "FrameReader segment = new FrameReader(body.block());",
                "FrameReader segment = new FrameReader(body.block()); if (number < next) { unpacker.read(segment); }");

        assertCaught(33, verdict -> verdict.contains("Repeated: ") && verdict.contains("AT_LEAST_ONCE"));
    }

    @Test
    void aRepeatedFrameThatIsLetThroughIsCaught() throws Exception {
        plant(LINK + "LinkReceiver.java", "if (frame.position() < position) {", "if (frame.position() < 0) {");

        assertCaught(verdict -> verdict.contains("Repeated: ") && verdict.contains("AT_MOST_ONCE"));
    }

    @Test
    void aBucketRevivedByStaleGossipIsCaught() throws Exception {
        plant(
                IMPL + "gossip/BucketReplicas.java",
                "if (owner == null) {",
                "if (owner == null) { from.link.sendControl(encoder.apply(new GossipMessage.Fetch(stamp.member())));",
                "if (owner != null && owner.bucket.isBehind(snapshot.stamp())) {",
                """
                BucketVersion stale = snapshot.stamp();
                if (owner == null && links.all().stream().noneMatch(link -> link.member().equals(stale.member()))) {
                    owner = new GossipPeer(from.link, listener);
                    new SubscriptionBucket(stale.member(), stale.incarnation(), from.link, listener).replace(0, snapshot.entries(), Map.of(), now);
                } else if (owner != null && owner.bucket.isBehind(stale)) {""");

        assertCaught(104, verdict -> verdict.contains("Registries disagree"));
    }

    @Test
    void aLossThatIsNotCountedIsCaught() throws Exception {
        plant(LINK + "Inlet.java", "missed(Counter.DROPPED_LOST, lost);", "");

        assertCaught(verdict -> verdict.contains("Lost without a word"));
    }

    @Test
    void aConfirmationBeforeTheListenerHasRunIsCaught() throws Exception {
        plant(
                LINK + "Inlet.java",
                "sink.accept(queuedEvent, slots, origin);",
                "sink.accept(queuedEvent, slots, (unused, outcome) -> {}); origin.settle(slots, DeliveryOutcome.HEARD);");

        assertCaught(verdict -> verdict.contains("Confirmed but not heard"));
    }

    @Test
    void aGroupThatIsPassedOverForBeingUnreachableIsCaught() throws Exception {
        plant(
                IMPL + "publishing/AckPlanner.java",
                "PendingAck ack = await(group, instance);",
                "PendingAck ack = null;");

        assertCaught(verdict -> verdict.contains("Confirmed without an open instance"));
    }

    @Test
    void aGroupThatIsForgottenAsSoonAsItClosesIsCaught() throws Exception {
        plant(
                IMPL + "routing/RoutingUpdater.java",
                "absent.add(new AbsentInstance(member, entry, since, true), instance.filter(), draft);",
                "");

        assertCaught(verdict -> verdict.contains("whose instance had just closed"));
    }

    @Test
    void aMemberThatConfirmsBeforeItKnowsWhoListensIsCaught() throws Exception {
        plant(IMPL + "gossip/CoverageTracker.java", "listed.forEach(member -> unknown.put(member, now));", "");

        assertCaught(verdict -> verdict.contains("Confirmed without an open instance"));
    }

    @Test
    void aRetriedBatchThatIsAppliedAgainIsCaught() throws Exception {
        plantInStorage(
                "log",
                "proposal/ClientSessions",
                "batch.sequence() <= last.sequence()",
                "batch.sequence() < last.sequence()");

        assertCaught(verdict -> verdict.contains("Applied twice") || verdict.contains("Appended twice"));
    }

    @Test
    void aReadThatDoesNotWaitForItsReplicaIsCaught() throws Exception {
        plantInStorage(
                "log",
                "proposal/BatchProposer",
                "applied.await(answer.index(),",
                "applied.await(onlyReads ? 0 : answer.index(),");

        assertCaught(verdict -> verdict.contains("Not linearizable"));
    }

    @Test
    void aLeaseThatEndsWithItsLeaderIsCaught() throws Exception {
        plantInStorage("topic", "state/LogClock", "run = stamp.run();", "run = stamp.run(); now += 5000;");

        assertCaught(verdict -> verdict.contains("Leased twice"));
    }

    @Test
    void aDataChangeThatIsConfirmedBeforeItsGroupHasItIsCaught() throws Exception {
        plantInStorage("tree", "watching/BacklogDelivery", "open.isEmpty() ? taken : open.firstKey() - 1", "taken");

        assertCaught(verdict -> verdict.contains("Skipped: the group"));
    }

    @Test
    void bucketsThatASnapshotLeavesOutAreCaught() throws Exception {
        plantInStorage("node", "bucket/BucketMachine", "buckets.restore(in);", "new Buckets().restore(in);");

        assertCaught(verdict -> verdict.contains("never came out of changes"));
    }

    @Test
    void anEventThatOvertakesOneForAnotherMembersBindingIsCaught() throws Exception {
        simulation = StorageSimulation.class;
        plant(IMPL + "publishing/HeldEvents.java", "&& pendingPublishes.awaitsBinding()", "&& false");

        assertCaught(1660, verdict -> verdict.contains("Out of order"));
    }

    @Test
    void aNewOwnerThatDoesNotWaitForTheOldOneIsCaught() throws Exception {
        simulation = OwnerSimulation.class;
        plant(
                IMPL + "handover/GroupHandover.java",
                "everywhere(released, HandoverMessage.Progress::released)",
                "released");
        assertCaught(verdict -> verdict.contains("Two owners of a key"));
    }

    @Test
    void eventsGivenBackThatDoNotGoFirstAreCaught() throws Exception {
        simulation = OwnerSimulation.class;
        plant(IMPL + "routing/HeldCopies.java", "sorted = false;", "");
        assertCaught(verdict -> verdict.contains("Out of order"));
    }

    @Test
    void aLeaseThatEndsBeforeItsHolderKnowsIsCaught() throws Exception {
        simulation = OwnerSimulation.class;
        plant(STORAGE.formatted("tree", "LeaseService"), "term + term / MARGIN", "term / 2");
        assertCaught(verdict -> verdict.contains("Two active instances"));
    }

    @Test
    void stagesOfOneKeyThatOverlapAreCaught() throws Exception {
        simulation = ApplicationSimulation.class;
        plant(IMPL + "delivery/OpenStages.java", "Object key = keyOf(delivery);", "Object key = null;");
        assertCaught(verdict -> verdict.contains("two stages of one key"));
    }

    @Test
    void anEntryThatIsDeletedThoughItsHandlerFailedIsCaught() throws Exception {
        simulation = ApplicationSimulation.class;
        plant(
                STORAGE.formatted("topic", "managed/ManagedConsumer"),
                "giveBack(each, pause);",
                "each.state = State.HANDLED;");
        assertCaught(verdict -> verdict.contains("deleted unhandled"));
    }

    @Test
    void anUpdateThatMissesAConflictIsCaught() throws Exception {
        simulation = ApplicationSimulation.class;
        plant(
                STORAGE.formatted("tree", "Updates"),
                "write(transaction, place,",
                "write(new Transaction(broker), place,");
        assertCaught(verdict -> verdict.contains("duplicate"));
    }

    @Test
    void aKeyThatIsLeasedWhileItIsHeldIsCaught() throws Exception {
        simulation = ConsumerSimulation.class;
        plant(
                STORAGE.formatted("topic", "consumer/KeyLines"),
                "return line.held == 0 || line.receive == open;",
                "return true;");

        assertCaught(verdict -> verdict.contains("Out of order"));
    }

    @Test
    void aDeduplicationIdThatASnapshotForgetsIsCaught() throws Exception {
        simulation = ConsumerSimulation.class;
        plant(STORAGE.formatted("topic", "state/RecentIds"), "ids = FORM.read(in);", "FORM.read(in);");

        assertCaught(verdict -> verdict.contains("Appended twice"));
    }

    @Test
    void aDurableEventThatIsDeletedThoughNoInstanceHadItIsCaught() throws Exception {
        simulation = ConsumerSimulation.class;
        plant(IMPL + "subscribing/DurableInstances.java", "if (confirmed) {", "if (true) {");

        assertCaught(verdict -> verdict.contains("DURABLE"));
    }

    private void plantInStorage(String module, String type, String... changes) throws IOException {
        simulation = StorageSimulation.class;
        plant(STORAGE.formatted(module, type), changes);
    }

    private void plant(String file, String... changes) throws IOException {
        String source = Files.readString(Path.of(file));
        for (int i = 0; i < changes.length; i += 2) {
            assertThat(source).containsOnlyOnce(changes[i]);
            source = source.replace(changes[i], changes[i + 1]);
        }
        Path copy = Files.writeString(broken.resolve(Path.of(file).getFileName()), source);
        String[] arguments = {"-proc:none", "-cp", CLASS_PATH, "-d", broken.toString(), copy.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
    }

    private void assertCaught(Predicate<String> expected) throws Exception {
        assertCaught(1, expected);
    }

    /** Some seed must give the expected verdict. The search starts at one that is likely to, which saves time. */
    private void assertCaught(int likely, Predicate<String> expected) throws Exception {
        Logs.keepOnly(Level.OFF);
        List<URL> path = new ArrayList<>(List.of(broken.toUri().toURL()));
        for (String entry :
                Pattern.compile(File.pathSeparator).splitAsStream(CLASS_PATH).toList()) {
            path.add(Path.of(entry).toUri().toURL());
        }
        List<String> verdicts = new ArrayList<>();
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method run = loader.loadClass(simulation.getName()).getMethod("run", long.class);
            for (int tried = 0; tried < SEEDS && verdicts.stream().noneMatch(expected); tried++) {
                long seed = (long) likely + tried;
                try {
                    run.invoke(null, seed);
                } catch (InvocationTargetException e) {
                    assertThat(e.getCause()).hasMessageContaining("bin/simulate --seed " + seed);
                    verdicts.add(e.getCause().getMessage());
                }
            }
        }
        assertThat(verdicts).anyMatch(expected);
    }
}
