package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.MemberSystem;
import io.belfry.bench.harness.Waiting;
import io.belfry.bench.roles.CostRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What each of three members takes: idle, and while one sends another 100,000 events a second. */
public record NodeCost(List<NamedSystem<MemberSystem>> namedSystems) implements Scenario<MemberSystem> {
    private static final int RATE = 100_000;

    @Override
    public String name() {
        return "cost";
    }

    @Override
    public Effort effort() {
        return Effort.COST;
    }

    @Override
    public Run start(Class<? extends MemberSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        List<Integer> ports = BenchPorts.freeBases(ClusterSystem.MEMBERS);
        List<MeasuredJvm> members = IntStream.range(0, ports.size())
                .mapToObj(each -> launcher.launch("node-" + each, CostRole.class))
                .toList();
        MeasuredJvm.startTogether(
                members, each -> List.of("member", system, each, ports, folder.resolve("node-" + each)));
        publish(members, warmUp);
        return length -> {
            List<Figure> figures = new ArrayList<>(measure(
                    "idle", members, () -> Waiting.pass(length.multipliedBy(2).dividedBy(3))));
            figures.addAll(measure("at 100,000/s", members, () -> publish(members, length.dividedBy(3))));
            return figures;
        };
    }

    private static void publish(List<MeasuredJvm> members, Duration length) {
        members.get(1)
                .ask(
                        "await",
                        members.get(0)
                                .work(length, "publish", length, RATE)
                                .get(0)
                                .longValue());
    }

    /** Each figure is that of the member with the most. */
    private List<Figure> measure(String state, List<MeasuredJvm> members, Runnable work) {
        List<Double> before =
                members.stream().map(jvm -> jvm.ask("nanos").get(0)).toList();
        long start = System.nanoTime();
        work.run();
        double elapsed = System.nanoTime() - start;
        double busiest = IntStream.range(0, members.size())
                .mapToDouble(each -> members.get(each).ask("nanos").get(0) - before.get(each))
                .max()
                .orElseThrow();
        List<List<Double>> sizes = members.stream().map(jvm -> jvm.ask("size")).toList();
        return List.of(
                new Figure(name(), "% of a core " + state, 100 * busiest / elapsed),
                new Figure(name(), "MiB of heap " + state, most(sizes, 0) / (1 << 20)),
                new Figure(name(), "threads " + state, most(sizes, 1)));
    }

    private static double most(List<List<Double>> answers, int index) {
        return answers.stream().mapToDouble(answer -> answer.get(index)).max().orElseThrow();
    }
}
