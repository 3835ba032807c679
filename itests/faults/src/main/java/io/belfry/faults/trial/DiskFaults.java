package io.belfry.faults.trial;

import io.belfry.faults.rig.LoopDisk;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The faults of the replicas' disks. Only one replica is damaged at a time, as the manual requires. */
record DiskFaults(InjectedFault injected) {
    private static final long LAST_ROOM_BYTES = 8 << 20;
    private static final int MOST_LOST_ENTRIES = 12;

    /**
     * Blocks a majority's syncs, cuts all nodes' power, and restarts that majority first. So anything that was acknowledged before a
     * majority had synced it is lost, even if the sync would have followed at once.
     */
    void cutPower() throws IOException {
        List<Integer> majority = injected.victimFirst().subList(0, injected.all.size() / 2 + 1);
        injected.strike(injected.all, "with the syncs of " + injected.names(majority) + " held");
        for (int node : majority) {
            injected.trialCluster.holdSyncs(node);
        }
        injected.pass(2000, 4000);
        injected.kill(injected.all);
        for (int node : injected.all) {
            injected.trialCluster.disk(node).losePower();
        }
        for (int node : injected.all) {
            injected.trialCluster.disk(node).regainPower();
        }
        injected.coordinator.awaitCommitOrAbstention(injected.start(majority));
        injected.start(injected.victimFirst().subList(majority.size(), injected.all.size()));
    }

    void fill() throws IOException {
        injected.strike(List.of(injected.victim), "");
        injected.coordinator.injure(injected.victim);
        long start = System.nanoTime();
        disk().fillUpTo(LAST_ROOM_BYTES);
        injected.coordinator.awaitFact(
                injected.victim,
                start,
                "refused data for its nearly full disk",
                fact -> fact instanceof Fact.Undone undone && undone.why().contains("is nearly full"));
        // Refill at each poll, since the replica frees space by deleting parts and segments.
        injected.coordinator.awaitThat("No progress: the replica does not stop at its full disk", () -> {
            disk().fill();
            return injected.coordinator.since(start).lines().stream().anyMatch(line -> isStop(line.fact()));
        });
        injected.pass(1000, 6000);
        disk().free();
    }

    /** Tears the log's last entry, which the replica must cut off itself. The others commit first, so they hold all that it loses. */
    void tearTail() throws IOException {
        boolean cut = injected.random.nextBoolean();
        injected.strike(List.of(injected.victim), cut ? "last entry cut short" : "half an entry more");
        Path segment = killAndFind(FileCorrupter::isOpenSegment).get(0);
        if (cut) {
            FileCorrupter.cutShort(segment, injected.random);
        } else {
            FileCorrupter.beginAnEntry(segment, injected.random);
        }
        injected.coordinator.awaitCommit();
        injected.start(List.of(injected.victim));
    }

    /**
     * One node is away while the others commit. Then the victim loses the end of its log, and starts with the node that
     * never had it. They must wait for the third, which alone still has all that was acknowledged.
     */
    void loseTail() throws IOException {
        int behind = injected.others.get(0);
        int whole = injected.others.get(1);
        injected.strike(List.of(injected.victim), "while " + injected.names(List.of(behind)) + " is behind");
        injected.kill(List.of(behind));
        injected.coordinator.awaitCommit();
        injected.coordinator.awaitThat(
                "No progress: the replica has no file to damage", () -> disk().has(FileCorrupter::isOpenSegment));
        injected.kill(List.of(injected.victim, whole));
        for (Path segment : disk().files(FileCorrupter::isOpenSegment)) {
            FileCorrupter.loseEntries(segment, injected.random.nextInt(1, MOST_LOST_ENTRIES));
        }
        injected.coordinator.awaitCommitOrAbstention(injected.start(List.of(injected.victim, behind)));
        injected.pass(4000, 8000);
        injected.start(List.of(whole));
    }

    void flip(Predicate<Path> kind) throws IOException {
        injected.strike(List.of(injected.victim), "");
        List<Path> files = killAndFind(kind);
        // A start reads only the newest snapshot.
        Path file = FileCorrupter.isSnapshot(files.get(0))
                ? files.stream()
                        .max(Comparator.comparingLong(
                                each -> Long.parseLong(each.toString().replaceAll(".*_", ""))))
                        .orElseThrow()
                : files.get(injected.random.nextInt(files.size()));
        boolean isPart = FileCorrupter.isPartOfTheVault(file);
        int tail = FileCorrupter.isOpenSegment(file) ? FileCorrupter.startOfLastEntry(file) : Integer.MAX_VALUE;
        int flipped = FileCorrupter.flipABit(file, injected.random);
        // Damage in the last entry looks like a torn tail, and the end of a part is cut back and written again, so
        // neither
        // need be reported. The later comparison of the replicas' parts shows whether the part was repaired.
        boolean mayHeal = isPart || flipped >= tail;
        injected.remark("byte " + flipped + " of " + file.getFileName());
        injected.coordinator.injure(injected.victim);
        injected.coordinator.awaitCommit();
        long start = injected.start(List.of(injected.victim));
        injected.coordinator.awaitFact(
                injected.victim,
                start,
                "read its replica",
                fact -> isStop(fact) || fact instanceof QueueFact.Inspected);
        if (injected.coordinator.since(start).lines().stream().anyMatch(line -> isComplaint(line.fact()))) {
            injected.remark("reported");
            moveAway(file, isPart);
        } else if (mayHeal) {
            injected.remark("not reported");
        } else {
            throw new BrokenPromise("Unnoticed: a replica started from a damaged " + file.getFileName());
        }
    }

    /** Removes the damaged replica, as the manual advises. One with a bad part still runs, so its node is stopped first. */
    private void moveAway(Path file, boolean runs) throws IOException {
        if (runs) {
            injected.stop(injected.victim);
            injected.coordinator.awaitCommit();
        }
        disk().moveAwayReplicaOf(file);
        if (runs) {
            injected.start(List.of(injected.victim));
        }
    }

    /** Kills the victim and returns its files of a kind. Retries if it has none: a snapshot or open segment is not always there. */
    private List<Path> killAndFind(Predicate<Path> kind) throws IOException {
        while (true) {
            injected.coordinator.awaitThat("No progress: the replica has no file to damage", () -> disk().has(kind));
            injected.kill(List.of(injected.victim));
            List<Path> files = disk().files(kind);
            if (!files.isEmpty()) {
                return files;
            }
            injected.coordinator.awaitWhole(injected.start(List.of(injected.victim)));
        }
    }

    private static boolean isStop(Fact fact) {
        return fact instanceof RunFact.Standing standing && !standing.trouble().isEmpty();
    }

    private static boolean isComplaint(Fact fact) {
        return isStop(fact)
                || (fact instanceof QueueFact.Inspected inspected
                        && !inspected.trouble().isEmpty());
    }

    private LoopDisk disk() {
        return injected.trialCluster.disk(injected.victim);
    }
}
