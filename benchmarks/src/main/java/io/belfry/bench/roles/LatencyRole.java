package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.JvmMain;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.PrioritySystem;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Either end of a measurement of latency, or both. It answers with p50, p99 and p99.9 in microseconds. */
public final class LatencyRole implements Role {
    private final PacedPublisher metronome = new PacedPublisher();
    private final CountingListener floodListener = new CountingListener();
    private @Nullable BenchPublisher publisher;
    private @Nullable EventSource flood;
    private volatile boolean flooding;

    @Override
    public List<Number> obey(Command command) throws Exception {
        CountingListener answers = metronome.listener();
        switch (command.verb()) {
            case "local" -> publisher = command.system(LocalSystem.class).start(List.of(answers));
            case "caller" -> publisher = command.system(RemoteSystem.class).startCaller(command.ports(1), answers);
            case "echo" -> command.system(RemoteSystem.class).startEcho(command.ports(1));
            case "lanes" -> {
                PrioritySystem.Lanes lanes =
                        command.system(PrioritySystem.class).startLanes(command.ports(1), answers);
                publisher = lanes.urgent();
                flood = new EventSource(lanes.normal());
            }
            case "urgent-echo" -> command.system(PrioritySystem.class).startUrgentEcho(command.ports(1), floodListener);
            case "rehearse" -> metronome.rehearse(requireNonNull(publisher), command.time(0));
            case "time" -> {
                return time(command.time(0), command.time(1));
            }
            case "time-flooded" -> {
                return timeFlooded(command.time(0), command.time(1));
            }
            case "await" -> floodListener.await(command.count(0));
            default -> throw command.unknown();
        }
        return List.of();
    }

    private List<Number> time(Duration length, Duration interval) throws Exception {
        Histogram delays = metronome.time(requireNonNull(publisher), Math.max(1, length.dividedBy(interval)), interval);
        return List.of(
                delays.getValueAtPercentile(50) / 1e3,
                delays.getValueAtPercentile(99) / 1e3,
                delays.getValueAtPercentile(99.9) / 1e3);
    }

    /** The fourth number is how many events the flood has published since it began. */
    private List<Number> timeFlooded(Duration length, Duration interval) throws Exception {
        EventSource source = requireNonNull(flood);
        CompletableFuture<Long> published = new CompletableFuture<>();
        flooding = true;
        JvmMain.inBackground("bench-flood", () -> published.complete(source.floodWhile(() -> flooding)));
        List<Number> answer = new ArrayList<>(time(length, interval));
        flooding = false;
        answer.add(published.join());
        return answer;
    }
}
