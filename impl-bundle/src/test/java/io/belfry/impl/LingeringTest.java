package io.belfry.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.FloodDetector;
import io.belfry.runtime.internal.ThreadPlatform;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A listener's thread that waits for more of a flood, here for longer than the test would. */
class LingeringTest {
    private static final int CAPACITY = 1000;
    private static final int FLOOD = 100;

    record Tick() implements Notification {}

    private final ThreadPlatform threads = new Patient();
    private final Semaphore heard = new Semaphore(0);
    private final CountDownLatch lingering = new CountDownLatch(1);
    private final NotificationBrokerImpl broker =
            NotificationBrokerImpl.start(Settings.parse(Map.of("queue.capacity", "" + CAPACITY)), threads, 1);
    private final NotificationProviderService service = broker.client("test", Tick.class.getClassLoader());

    @BeforeEach
    void floodUntilItLingers() throws InterruptedException {
        Semaphore published = new Semaphore(0);
        service.registerNotificationListener(Tick.class, tick -> {
            published.acquireUninterruptibly();
            heard.release();
        });
        publish(FLOOD);
        published.release(CAPACITY);
        assertThat(lingering.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(heard.drainPermits()).isEqualTo(FLOOD);
    }

    @AfterEach
    void stop() {
        broker.close();
        threads.close();
    }

    @Test
    void anUrgentEventEndsTheWait() throws InterruptedException {
        var unused = service.publish(
                new Tick(), MessageProperties.builder().priority(Priority.HIGH).build());

        assertThat(heard.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aQuarterOfTheQueueEndsTheWait() throws InterruptedException {
        publish(CAPACITY / 4);

        assertThat(heard.tryAcquire(CAPACITY / 4, 30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void hasteThatComesJustBeforeTheWaitIsNotLost() {
        FloodDetector flood = new FloodDetector(threads, 1);
        flood.count(FLOOD);

        flood.hurry();

        // The platform lingers only once, and would now say no.
        assertThat(flood.lingers()).isTrue();
    }

    private void publish(int count) {
        for (int i = 0; i < count; i++) {
            service.publish(new Tick());
        }
    }

    private final class Patient extends ThreadPlatform {
        @Override
        public boolean linger(long nanos) {
            if (lingering.getCount() == 0) {
                return false;
            }
            // Takes a permit that an earlier wait has left.
            LockSupport.parkNanos(1);
            lingering.countDown();
            park(TimeUnit.MINUTES.toNanos(1));
            return true;
        }
    }
}
