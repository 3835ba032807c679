package io.belfry.dispatcher.internal.flow;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Priority;
import io.belfry.runtime.internal.SerialTask;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck runs each of these under many orders of its threads' reads and writes, the same ones every time. */
@Tag("ci")
class RacesTest {
    private static final int INTERLEAVINGS = 500;

    @Test
    void theLastSlotGoesToExactlyOneOfTwoPublishers() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var credit = new Credit();
            var admitted = new AtomicInteger();
            Runnable publisher = () -> admitted.addAndGet(credit.tryTake(1, 1) ? 1 : 0);

            race(publisher, publisher);

            check(admitted.get() == 1 && credit.used() == 1);
        });
    }

    @Test
    void aReleaseThatRacesWithTakersMakesRoomForOneAndIsNeverForgotten() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var credit = new Credit();
            credit.take(2);
            Runnable publisher = () -> credit.tryTake(1, 2);

            race(publisher, publisher, () -> credit.release(1));

            long used = credit.used();
            check(used <= 2 && credit.tryTake(1, 2) == (used == 1));
        });
    }

    @Test
    void twoPublishersThatOpenTheSameLaneLoseNothingAndKeepTheirOrder() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var mailbox = new PriorityMailbox<Integer>();
            List<Integer> taken = new ArrayList<>();
            Runnable drain = () -> {
                for (Integer item; (item = mailbox.poll()) != null; ) {
                    taken.add(item);
                }
            };

            race(
                    () -> {
                        mailbox.add(Priority.LOW, 1);
                        mailbox.add(Priority.LOW, 2);
                    },
                    () -> mailbox.add(Priority.LOW, 3),
                    drain);
            drain.run();

            check(taken.size() == 3 && taken.contains(3) && taken.indexOf(1) < taken.indexOf(2));
        });
    }

    @Test
    void aSerialTaskNeverOverlapsItselfAndSeesWhatPrecededEverySignal() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var published = new AtomicInteger();
            var seen = new AtomicInteger();
            var inside = new AtomicInteger();
            var overlapped = new AtomicBoolean();
            var task = new SerialTask(Runnable::run, () -> {
                overlapped.compareAndSet(false, inside.incrementAndGet() > 1);
                seen.set(published.get());
                inside.decrementAndGet();
            });
            Runnable publisher = () -> {
                published.incrementAndGet();
                task.signal();
            };

            race(publisher, publisher, publisher);

            check(!overlapped.get() && seen.get() == 3);
        });
    }

    @Test
    void theCheckerFindsTheRaceInACreditThatLooksBeforeItTakes() {
        assertThatThrownBy(() -> Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
                    var credit = new Credit();
                    Runnable careless = () -> credit.take(credit.used() < 1 ? 1 : 0);

                    race(careless, careless);

                    check(credit.used() == 1);
                }))
                .hasMessageContaining("This order of steps breaks it");
    }

    private static void race(Runnable... actors) {
        Thread[] threads = new Thread[actors.length];
        for (int i = 0; i < actors.length; i++) {
            threads[i] = new Thread(actors[i]);
            threads[i].start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** An assertion library would be instrumented and explored too. */
    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError("This order of steps breaks it");
        }
    }
}
