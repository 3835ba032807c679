package io.belfry.bench.harness;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine that the runs share. */
public final class BenchMachine {
    private static final Duration GLANCE = Duration.ofMillis(40);
    private static final Duration QUIET_ENOUGH = Duration.ofMillis(10);
    private static final int MAX_GLANCES = 12;

    private BenchMachine() {}

    public static String description() {
        return String.format(
                Locale.ROOT,
                "Java %s on %s %s, %d cores%s",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                field(Path.of("/proc/cpuinfo"), "model name")
                        .map(model -> " of " + model)
                        .orElse(""));
    }

    public static long memoryBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    /** Waits, for at most half a second, until the systems have finished what their last turn left: compiling, say. */
    public static void awaitQuiet() {
        List<ProcessHandle> processes = ProcessHandle.current().descendants().toList();
        for (int glance = 0; glance < MAX_GLANCES; glance++) {
            Duration before = processorTime(processes);
            Waiting.pass(GLANCE);
            if (processorTime(processes).minus(before).compareTo(QUIET_ENOUGH) <= 0) {
                return;
            }
        }
    }

    /** A value in one of Linux's files of {@code name: value} lines. */
    public static Optional<String> field(Path file, String name) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.startsWith(name))
                    .findFirst()
                    .map(line -> line.substring(line.indexOf(':') + 1).strip());
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    private static Duration processorTime(List<ProcessHandle> processes) {
        return processes.stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
