package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.ShardedSystem;
import io.belfry.bench.harness.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** What 64 shards with a topic each add to each of three idle members. Each figure is that of the worst member. */
public record IdleShards(List<NamedSystem<ShardedSystem>> namedSystems) implements Scenario<ShardedSystem> {
    private static final int SHARDS = 64;

    @Override
    public String name() {
        return "idle-shards";
    }

    @Override
    public Effort effort() {
        return Effort.IDLE;
    }

    @Override
    public Run start(Class<? extends ShardedSystem> system, Launcher launcher, Duration warmUp) {
        ShardMembers members = ShardMembers.start(system, launcher, 3);
        members.first().ask("topics", SHARDS, SHARDS + 1);
        members.first().ask("use", SHARDS, SHARDS + 1);
        // As long before as after: an idle JVM goes on compiling for minutes, which would count in the shards' favour.
        Duration settling = warmUp.multipliedBy(3);
        Waiting.pass(settling);
        double[] percentBefore = percentOfCore(members, warmUp.dividedBy(2));
        List<List<Double>> memoryBefore = memory(members);
        for (int shard = 0; shard < SHARDS; shard++) {
            members.first().ask("shard", "s" + shard);
            members.first().ask("topic", shard, "s" + shard);
        }
        members.first().ask("use", 0, SHARDS);
        Waiting.pass(settling);
        return length -> {
            double[] percent = percentOfCore(members, length);
            List<List<Double>> memory = memory(members);
            IntFunction<IntToDoubleFunction> growth = figure -> member ->
                    memory.get(member).get(figure) - memoryBefore.get(member).get(figure);
            IntFunction<IntToDoubleFunction> megabytes =
                    figure -> member -> growth.apply(figure).applyAsDouble(member) / 1e6;
            return List.of(
                    worst("more % of a core", member -> percent[member] - percentBefore[member]),
                    worst("more MB of live heap", megabytes.apply(0)),
                    worst("more MB resident beside the heap", megabytes.apply(1)),
                    worst("of those, MB of classes and compiled code", megabytes.apply(3)),
                    worst("more threads", growth.apply(2)));
        };
    }

    private Figure worst(String unit, IntToDoubleFunction ofMember) {
        return new Figure(
                name(), unit, IntStream.range(0, 3).mapToDouble(ofMember).max().orElseThrow());
    }

    private static List<List<Double>> memory(ShardMembers members) {
        return members.all().stream().map(jvm -> jvm.ask("memory")).toList();
    }

    private static double[] percentOfCore(ShardMembers members, Duration length) {
        List<ShardMembers.Totals> before = members.totals();
        Waiting.pass(length);
        return members.since(before).stream()
                .mapToDouble(spent -> 100 * spent.processorNanos() / length.toNanos())
                .toArray();
    }
}
