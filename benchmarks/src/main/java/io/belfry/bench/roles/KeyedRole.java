package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.KeyedSystem;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Floods a group whose four instances share many switches, or claims one more of them again and again. */
public final class KeyedRole implements Role {
    private static final int INSTANCES = 4;

    private final LongAdder heard = new LongAdder();
    private @Nullable KeyedSystem system;
    private @Nullable EventSource source;
    private long claimNanos;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "start" -> start(command.system(KeyedSystem.class), command.number(1));
            case "flood" -> {
                return List.of(requireNonNull(source).flood(command.time(0)));
            }
            case "await" -> Waiting.until(() -> heard.sum() == command.count(0));
            case "claim" -> {
                return List.of(claim(command.time(0)));
            }
            default -> throw command.unknown();
        }
        return List.of();
    }

    private void start(KeyedSystem keyed, int switches) {
        system = keyed;
        List<String> keys = IntStream.range(0, switches)
                .mapToObj(number -> String.format(Locale.ROOT, PortStats.SWITCH_ID_FORMAT, number))
                .toList();
        BenchPublisher publisher = keyed.start(keys, Collections.nCopies(INSTANCES, event -> heard.increment()));
        PortStats stats = PortStats.numbered(0);
        source = new EventSource(event -> publisher.publish(new PortStats(
                event.sequence(),
                keys.get((int) (event.sequence() % switches)),
                stats.port(),
                stats.timestamp(),
                stats.rxBytes(),
                stats.txBytes(),
                stats.description())));
    }

    /** Nanoseconds a claim. Each is released again, outside the clock, so that their number stays. */
    private double claim(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        int made = 0;
        claimNanos = 0;
        do {
            String key = "extra:" + made++;
            long start = System.nanoTime();
            requireNonNull(system).claim(key, () -> claimNanos += System.nanoTime() - start);
        } while (System.nanoTime() - end < 0);
        return (double) claimNanos / made;
    }
}
