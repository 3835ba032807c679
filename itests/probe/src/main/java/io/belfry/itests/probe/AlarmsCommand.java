package io.belfry.itests.probe;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Plays devices, which repeat each active alarm and clear it just once. */
@Service
@Command(
        scope = "probe",
        name = "alarms",
        description =
                "Publishes alarms until probe:release. Prints their number, the milliseconds, and the active faults.")
public final class AlarmsCommand implements Action {
    private static final int DEVICES = 100;
    private static final int FAULTS = 4;
    private static final int EVENTS_PER_CHANGE = 400;
    private static final MessageProperties CONFIRMED = MessageProperties.builder()
            .guarantee(Guarantee.AT_LEAST_ONCE)
            .deadline(Duration.ofMinutes(2))
            .build();

    @Reference
    private Probe probe;

    @Argument(required = true, description = "Events a second")
    private int rate;

    @Override
    public @Nullable Object execute() throws InterruptedException {
        CountDownLatch end = probe.gate();
        Random random = new Random(1);
        BitSet active = new BitSet();
        Semaphore settled = new Semaphore(0);
        AtomicReference<@Nullable Object> failure = new AtomicReference<>();
        long start = System.nanoTime();
        int count = 0;
        while (!end.await(1, TimeUnit.MILLISECONDS)) {
            for (long due = (System.nanoTime() - start) * rate / TimeUnit.SECONDS.toNanos(1); count < due; count++) {
                int alarm = random.nextInt(DEVICES * FAULTS);
                if (active.isEmpty() || random.nextInt(EVENTS_PER_CHANGE) == 0) {
                    active.flip(alarm);
                } else {
                    alarm = active.nextSetBit(alarm) < 0 ? active.nextSetBit(0) : active.nextSetBit(alarm);
                }
                var event = JsonNotification.of(
                        "alarm",
                        Map.of(
                                "device",
                                "d" + alarm / FAULTS,
                                "fault",
                                "f" + alarm % FAULTS,
                                "active",
                                active.get(alarm)));
                var unused = probe.broker().publish(event, CONFIRMED).whenComplete((receipt, thrown) -> {
                    if (thrown != null || !receipt.delivered()) {
                        failure.set(thrown == null ? receipt : thrown);
                    }
                    settled.release();
                });
            }
        }
        settled.acquire(count);
        if (failure.get() != null) {
            throw new IllegalStateException("Not every alarm was confirmed: " + failure.get());
        }
        System.out.println(count);
        System.out.println(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        active.stream().forEach(alarm -> System.out.println("d" + alarm / FAULTS + "/f" + alarm % FAULTS));
        return null;
    }
}
