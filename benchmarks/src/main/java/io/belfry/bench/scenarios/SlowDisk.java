package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.ShardedSystem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The rate of pushes of 1 KiB to four topics on one shard, and on four, where each sync takes 10 ms longer. */
public record SlowDisk(List<NamedSystem<ShardedSystem>> namedSystems) implements Scenario<ShardedSystem> {
    private static final List<Integer> ON_ONE = List.of(0, 1, 2, 3);
    private static final List<Integer> ON_FOUR = List.of(4, 5, 6, 7);

    /** Runs a JVM whose syncs are delayed, and stops it for no other call. */
    public static Sidecar slowSyncs() {
        return new Sidecar(
                List.of(
                        "strace",
                        "-f",
                        "-qq",
                        "--seccomp-bpf",
                        "-o",
                        "/dev/null",
                        "-e",
                        "trace=fsync,fdatasync",
                        "-e",
                        "signal=none",
                        "-e",
                        "inject=fsync,fdatasync:delay_enter=10000"),
                Sidecar.installed("strace", "On Debian, it is in the package strace.")
                        .obstacle());
    }

    @Override
    public String name() {
        return "slow-disk";
    }

    @Override
    public Effort effort() {
        return Effort.SHARDS;
    }

    @Override
    public Run start(Class<? extends ShardedSystem> system, Launcher launcher, Duration warmUp) {
        ShardMembers members = ShardMembers.start(system, launcher, 3);
        members.first().ask("shard", "one");
        ON_ONE.forEach(topic -> members.first().ask("topic", topic, "one"));
        for (int topic : ON_FOUR) {
            members.first().ask("shard", "s" + topic);
            members.first().ask("topic", topic, "s" + topic);
        }
        Run run = length -> {
            List<Figure> figures = new ArrayList<>();
            for (int inFlight : new int[] {4096, 4}) {
                figures.add(new Figure(
                        name(),
                        "pushes/s on 4 shards, " + inFlight + " open",
                        rate(members, ON_FOUR, inFlight, length.dividedBy(4))));
                figures.add(new Figure(
                        name(),
                        "pushes/s on 1 shard, " + inFlight + " open",
                        rate(members, ON_ONE, inFlight, length.dividedBy(4))));
            }
            return figures;
        };
        IntStream.range(0, 3).forEach(turn -> run.sample(warmUp.dividedBy(3)));
        return run;
    }

    private static double rate(ShardMembers members, List<Integer> topics, int inFlight, Duration length) {
        List<ShardMembers.Totals> before = members.totals();
        long start = System.nanoTime();
        members.first().work(length, "push", topics, inFlight, length);
        double seconds = (System.nanoTime() - start) / 1e9;
        members.first().ask("drain", topics);
        members.requireAllTaken();
        return members.since(before).get(0).pushed() / seconds;
    }
}
