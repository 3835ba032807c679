package io.belfry.faults.trial;

import io.belfry.faults.rig.Disk;
import io.belfry.faults.rig.Rig;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** What befalls the replicas' disks. Damage strikes one replica at a time, as the manual requires. */
record DiskFaults(Blow blow) {
    private static final long LAST_ROOM_BYTES = 8 << 20;
    private static final int MOST_LOST_ENTRIES = 12;

    /**
     * A majority stops syncing, all nodes lose power, and that majority goes on first. So whatever was acknowledged before
     * a majority had synced it is gone, however short the time between the two would have been.
     */
    void cutPower() throws IOException {
        List<Integer> majority = List.of(blow.victim, blow.others.get(0));
        blow.strike(Rig.NODES, "with the syncs of " + blow.names(majority) + " held");
        for (int node : majority) {
            blow.rig.holdSyncs(node);
        }
        blow.pass(2000, 4000);
        blow.kill(Rig.NODES);
        for (int node : Rig.NODES) {
            blow.rig.disk(node).losePower();
        }
        for (int node : Rig.NODES) {
            blow.rig.disk(node).regainPower();
        }
        blow.conductor.awaitCommitOrAbstention(blow.start(majority));
        blow.start(List.of(blow.others.get(1)));
        blow.healed();
    }

    void fill() throws IOException {
        blow.strike(List.of(blow.victim), "");
        blow.conductor.injure(blow.victim);
        long start = System.nanoTime();
        disk().fillUpTo(LAST_ROOM_BYTES);
        blow.conductor.awaitFact(
                blow.victim,
                start,
                "refused data for its nearly full disk",
                fact -> fact instanceof Fact.Undone undone && undone.why().contains("is nearly full"));
        // Deleted parts and segments give room back.
        blow.conductor.awaitThat("No progress: the replica does not stop at its full disk", () -> {
            disk().fill();
            return blow.conductor.since(start).lines().stream().anyMatch(line -> isStop(line.fact()));
        });
        blow.pass(1000, 6000);
        disk().free();
        blow.healed();
    }

    /** The replica has to cut the tail off by itself. The others commit first, so they hold all that it loses. */
    void tearTail() throws IOException {
        boolean cut = blow.random.nextBoolean();
        blow.strike(List.of(blow.victim), cut ? "last entry cut short" : "half an entry more");
        Path segment = killAndFind(Damage::isOpenSegment).get(0);
        if (cut) {
            Damage.cutShort(segment, blow.random);
        } else {
            Damage.beginAnEntry(segment, blow.random);
        }
        blow.conductor.awaitCommit();
        blow.start(List.of(blow.victim));
        blow.healed();
    }

    /**
     * One node is away while the others commit. Then the victim loses the end of its log, and starts with the node that
     * never had it. They must wait for the third, which alone still has all that was acknowledged.
     */
    void loseTail() throws IOException {
        int behind = blow.others.get(0);
        int whole = blow.others.get(1);
        blow.strike(List.of(blow.victim), "while " + blow.names(List.of(behind)) + " is behind");
        blow.kill(List.of(behind));
        blow.conductor.awaitCommit();
        blow.conductor.awaitThat(
                "No progress: the replica has no file to damage", () -> disk().has(Damage::isOpenSegment));
        blow.kill(List.of(blow.victim, whole));
        for (Path segment : disk().files(Damage::isOpenSegment)) {
            Damage.loseEntries(segment, blow.random.nextInt(1, MOST_LOST_ENTRIES));
        }
        blow.conductor.awaitCommitOrAbstention(blow.start(List.of(blow.victim, behind)));
        blow.pass(4000, 8000);
        blow.start(List.of(whole));
        blow.healed();
    }

    void flip(Predicate<Path> kind) throws IOException {
        blow.strike(List.of(blow.victim), "");
        List<Path> files = killAndFind(kind);
        // A start reads only the newest snapshot.
        Path file = Damage.isSnapshot(files.get(0))
                ? files.stream()
                        .max(Comparator.comparingLong(
                                each -> Long.parseLong(each.toString().replaceAll(".*_", ""))))
                        .orElseThrow()
                : files.get(blow.random.nextInt(files.size()));
        boolean isPart = Damage.isPartOfTheVault(file);
        int tail = Damage.isOpenSegment(file) ? Damage.startOfLastEntry(file) : Integer.MAX_VALUE;
        int flipped = Damage.flipABit(file, blow.random);
        // The last entry passes for a torn tail. The end of a part is cut back and written again, and the check that
        // the replicas' parts are equal shows whether it was.
        boolean mayHeal = isPart || flipped >= tail;
        blow.remark("byte " + flipped + " of " + file.getFileName());
        blow.conductor.injure(blow.victim);
        blow.conductor.awaitCommit();
        long start = blow.start(List.of(blow.victim));
        blow.conductor.awaitFact(
                blow.victim, start, "read its replica", fact -> isStop(fact) || fact instanceof QueueFact.Inspected);
        if (blow.conductor.since(start).lines().stream().anyMatch(line -> isComplaint(line.fact()))) {
            blow.remark("reported");
            moveAway(isPart);
        } else if (mayHeal) {
            blow.remark("not reported");
        } else {
            throw new BrokenPromise("Unnoticed: a replica started from a damaged " + file.getFileName());
        }
        blow.healed();
    }

    /** The manual's remedy. A replica with a bad part runs, and so its node is stopped first. */
    private void moveAway(boolean runs) throws IOException {
        if (runs) {
            blow.stop(blow.victim);
            blow.conductor.awaitCommit();
        }
        disk().moveAway();
        if (runs) {
            blow.start(List.of(blow.victim));
        }
    }

    /** A young replica has no snapshot yet, and for a moment any may have no open segment. */
    private List<Path> killAndFind(Predicate<Path> kind) throws IOException {
        while (true) {
            blow.conductor.awaitThat("No progress: the replica has no file to damage", () -> disk().has(kind));
            blow.kill(List.of(blow.victim));
            List<Path> files = disk().files(kind);
            if (!files.isEmpty()) {
                return files;
            }
            blow.conductor.awaitWhole(blow.start(List.of(blow.victim)));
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

    private Disk disk() {
        return blow.rig.disk(blow.victim);
    }
}
