package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.ShardedSystem;
import io.belfry.bench.roles.ShardRole;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The JVMs of a cluster, each with a {@link ShardRole}. */
record ShardMembers(List<MeasuredJvm> all) {
    /** What one member has done since it started or, as a difference, in a while. */
    record Totals(double pushed, double taken, double processorNanos) {
        Totals minus(Totals earlier) {
            return new Totals(pushed - earlier.pushed, taken - earlier.taken, processorNanos - earlier.processorNanos);
        }
    }

    static ShardMembers start(Class<? extends ShardedSystem> system, Launcher launcher, int size) {
        Path folder = launcher.folder();
        List<Integer> ports = BenchPorts.freeBases(size);
        List<MeasuredJvm> all = IntStream.range(0, size)
                .mapToObj(member -> launcher.launch("node-" + member, ShardRole.class))
                .toList();
        MeasuredJvm.startTogether(
                all, member -> List.of("start", system, member, ports, folder.resolve("node-" + member)));
        return new ShardMembers(all);
    }

    MeasuredJvm first() {
        return all.get(0);
    }

    List<Totals> totals() {
        return all.stream()
                .map(jvm -> jvm.ask("totals"))
                .map(numbers -> new Totals(numbers.get(0), numbers.get(1), numbers.get(2)))
                .toList();
    }

    List<Totals> since(List<Totals> earlier) {
        List<Totals> now = totals();
        return IntStream.range(0, now.size())
                .mapToObj(member -> now.get(member).minus(earlier.get(member)))
                .toList();
    }

    void requireAllTaken() {
        double missing = totals().stream()
                .mapToDouble(each -> each.pushed() - each.taken())
                .sum();
        if (missing != 0) {
            throw new RunFailure("The topics gave " + (long) missing + " fewer entries than they confirmed.");
        }
    }
}
