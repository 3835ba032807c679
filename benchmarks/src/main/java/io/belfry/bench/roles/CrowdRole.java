package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.CrowdedSystem;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Publishes and registers amid many subscriptions. It answers with how many it made, or with nanoseconds a call. */
public final class CrowdRole implements Role {
    /** So many switches publish, however many have a filter, so that the deliveries are the same. */
    private static final int BUSY_SWITCHES = 10;

    private final List<CountingListener> listeners = new ArrayList<>();
    private final CountingListener bystander = new CountingListener();
    private @Nullable CrowdedSystem system;
    private @Nullable EventSource source;
    private long published;

    @Override
    public List<Number> obey(Command command) throws Exception {
        return List.of(
                switch (command.verb()) {
                    case "types" -> addTypes(command.system(CrowdedSystem.class), command.number(1), command.time(2));
                    case "filters" ->
                        addFilters(command.system(CrowdedSystem.class), command.number(1), command.time(2));
                    case "publish" -> publish(command.time(0));
                    case "register" -> register(command.time(0));
                    default -> throw command.unknown();
                });
    }

    private double addTypes(CrowdedSystem crowded, int wanted, Duration limit) {
        system = crowded;
        source = new EventSource(crowded.publisher());
        listeners.add(new CountingListener());
        crowded.subscribe(listeners.get(0));
        return addWithin(limit, 0, wanted, number -> crowded.subscribeToOther("bench.Other" + number));
    }

    private double addFilters(CrowdedSystem crowded, int wanted, Duration limit) {
        BenchPublisher publisher = crowded.publisher();
        source = new EventSource(event -> publisher.publish(PortStats.numbered(
                event.sequence() / BUSY_SWITCHES * PortStats.SWITCHES + event.sequence() % BUSY_SWITCHES)));
        for (int number = 0; number < BUSY_SWITCHES; number++) {
            listeners.add(CountingListener.ofSwitch(number));
            crowded.subscribeToSwitch(switchId(number), listeners.get(number));
        }
        return addWithin(
                limit, BUSY_SWITCHES, wanted, number -> crowded.subscribeToSwitch(switchId(number), bystander));
    }

    private double publish(Duration length) throws Exception {
        long before = published;
        long start = System.nanoTime();
        published = requireNonNull(source).flood(length);
        for (int turn = 0; turn < listeners.size(); turn++) {
            listeners.get(turn).await((published + listeners.size() - 1 - turn) / listeners.size());
        }
        double nanos = (double) (System.nanoTime() - start) / (published - before);
        bystander.await(0);
        return nanos;
    }

    /** Each is closed again, outside the clock, so that the crowd keeps its size. */
    private double register(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        long spent = 0;
        int made = 0;
        do {
            String type = "bench.Extra" + made++;
            long start = System.nanoTime();
            Runnable close = requireNonNull(system).subscribeToOther(type);
            spent += System.nanoTime() - start;
            close.run();
        } while (System.nanoTime() - end < 0);
        return (double) spent / made;
    }

    private static int addWithin(Duration limit, int present, int wanted, IntConsumer add) {
        long end = System.nanoTime() + limit.toNanos();
        int count = present;
        while (count < wanted && System.nanoTime() - end < 0) {
            add.accept(count++);
        }
        return count;
    }

    private static String switchId(int number) {
        return String.format(Locale.ROOT, PortStats.SWITCH_ID_FORMAT, number);
    }
}
