package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.ShardedSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a member spends, on average, for each entry of 1 KiB that the cluster takes, gives and deletes. Every member
 * pushes to all of 15 topics, which the cluster has placed, and then drains its share of them.
 */
public record EntryCost(int nodes, List<NamedSystem<ShardedSystem>> namedSystems) implements Scenario<ShardedSystem> {
    private static final List<Integer> TOPICS = IntStream.range(0, 15).boxed().toList();
    private static final int IN_FLIGHT = 1000;

    /** Short, so that no topic reaches its quota. */
    private static final Duration BURST = Duration.ofSeconds(3);

    @Override
    public String name() {
        return "entry-cost-" + nodes;
    }

    @Override
    public Effort effort() {
        return Effort.SHARDS;
    }

    @Override
    public Run start(Class<? extends ShardedSystem> system, Launcher launcher, Duration warmUp) {
        ShardMembers members = ShardMembers.start(system, launcher, nodes);
        members.first().ask("topics", 0, TOPICS.size());
        push(members);
        DoubleSummaryStatistics shares = members.all().stream()
                .mapToDouble(jvm -> jvm.ask("share").get(0))
                .summaryStatistics();
        drain(members);
        Run run = length -> {
            List<ShardMembers.Totals> before = members.totals();
            long sentBefore = loopbackBytes();
            long writtenBefore = writtenBytes();
            long start = System.nanoTime();
            do {
                push(members);
                drain(members);
            } while (System.nanoTime() - start < length.toNanos());
            double seconds = (System.nanoTime() - start) / 1e9;
            List<ShardMembers.Totals> spent = members.since(before);
            double entries =
                    spent.stream().mapToDouble(ShardMembers.Totals::pushed).sum();
            double each = entries * nodes;
            return List.of(
                    new Figure(
                            name(),
                            "µs of a core/entry",
                            spent.stream()
                                            .mapToDouble(ShardMembers.Totals::processorNanos)
                                            .sum()
                                    / 1e3
                                    / each),
                    new Figure(name(), "bytes written/entry", (writtenBytes() - writtenBefore) / each),
                    new Figure(name(), "bytes sent/entry", (loopbackBytes() - sentBefore) / each),
                    new Figure(name(), "% of entries on a disk, least", 100 * shares.getMin()),
                    new Figure(name(), "% of entries on a disk, most", 100 * shares.getMax()),
                    new Figure(name(), "entries/s", entries / seconds));
        };
        run.sample(warmUp);
        return run;
    }

    private static void push(ShardMembers members) {
        MeasuredJvm.startTogether(members.all(), member -> List.of("push", TOPICS, IN_FLIGHT, BURST));
    }

    private void drain(ShardMembers members) {
        MeasuredJvm.startTogether(
                members.all(),
                member -> List.of(
                        "drain",
                        TOPICS.stream().filter(topic -> topic % nodes == member).toList()));
        members.requireAllTaken();
    }

    /** Of the whole machine, so nothing else may run. */
    private static long loopbackBytes() {
        return counter("/sys/class/net/lo/statistics/tx_bytes", "");
    }

    /** Of the whole machine too. A process's own count takes a whole folio for each byte that it changes there. */
    private static long writtenBytes() {
        return 1024 * counter("/proc/vmstat", "pgpgout ");
    }

    private static long counter(String file, String prefix) {
        try {
            return Files.readAllLines(Path.of(file)).stream()
                    .filter(line -> line.startsWith(prefix))
                    .mapToLong(line -> Long.parseLong(line.substring(prefix.length())))
                    .sum();
        } catch (IOException e) {
            throw new RunFailure("This scenario needs Linux's " + file + ".", e);
        }
    }
}
