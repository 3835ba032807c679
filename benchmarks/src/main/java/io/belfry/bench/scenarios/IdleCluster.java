package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchMachine;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Three Karaf nodes with nothing to do. Each figure is that of the worst node. */
public record IdleCluster(String provider) implements Scenario<Void> {
    private static final int NODES = 3;

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public Effort effort() {
        return Effort.IDLE;
    }

    @Override
    public List<NamedSystem<Void>> namedSystems() {
        return List.of(new NamedSystem<>("belfry-" + provider, Void.class));
    }

    @Override
    public Run start(Class<? extends Void> none, Launcher launcher, Duration warmUp) {
        KarafNodes cluster = new KarafNodes(launcher.folder());
        launcher.atEnd(() -> cluster.run("down", "--wipe"));
        cluster.run("up", "--nodes", Integer.toString(NODES), "--provider", provider);
        double startSeconds = secondsToRestartLast(cluster);
        List<ProcessHandle> nodes =
                IntStream.rangeClosed(1, NODES).mapToObj(cluster::node).toList();
        Waiting.pass(warmUp);
        return length -> {
            List<Long> before = nodes.stream().map(IdleCluster::processorNanos).toList();
            long start = System.nanoTime();
            Waiting.pass(length);
            long busiest = IntStream.range(0, NODES)
                    .mapToLong(node -> processorNanos(nodes.get(node)) - before.get(node))
                    .max()
                    .orElseThrow();
            return List.of(
                    new Figure(name(), "% of a core", 100.0 * busiest / (System.nanoTime() - start)),
                    new Figure(
                            name(),
                            "MiB resident",
                            nodes.stream()
                                    .mapToDouble(IdleCluster::residentMebibytes)
                                    .max()
                                    .orElseThrow()),
                    new Figure(name(), "s to start", startSeconds));
        };
    }

    private static double secondsToRestartLast(KarafNodes cluster) {
        cluster.run("stop", Integer.toString(NODES));
        long start = System.nanoTime();
        cluster.run("start", Integer.toString(NODES));
        return (System.nanoTime() - start) / 1e9;
    }

    private static long processorNanos(ProcessHandle node) {
        return node.info()
                .totalCpuDuration()
                .orElseThrow(() -> new RunFailure("The node " + node.pid() + " has ended."))
                .toNanos();
    }

    private static double residentMebibytes(ProcessHandle node) {
        Path status = Path.of("/proc", Long.toString(node.pid()), "status");
        return BenchMachine.field(status, "VmRSS")
                .map(kibibytes -> Long.parseLong(kibibytes.replaceAll("[^0-9]", "")) / 1024.0)
                .orElseThrow(() -> new RunFailure("The scenario idle needs Linux's " + status + "."));
    }
}
