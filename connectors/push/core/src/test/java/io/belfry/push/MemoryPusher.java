package io.belfry.push;

import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import io.belfry.spi.push.Pusher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A third party's pusher for {@code memory://}, which dials nothing. An endpoint whose path starts with {@code /hang} never
 * answers, and {@code /down} fails.
 */
final class MemoryPusher implements Pusher {
    interface Reception {
        int confirm(List<PushRecord> records) throws IOException, InterruptedException;
    }

    final AtomicInteger openLinks = new AtomicInteger();
    final AtomicInteger mostLinks = new AtomicInteger();
    final AtomicInteger hanging = new AtomicInteger();
    volatile Reception reception = List::size;

    private final List<PushRecord> confirmed = new ArrayList<>();
    private final List<List<String>> attempts = new ArrayList<>();

    @Override
    public Map<String, Integer> schemes() {
        return Map.of("memory", 7);
    }

    @Override
    public Set<String> attributes() {
        return Set.of("colour");
    }

    @Override
    public void check(Endpoint endpoint) {
        if (endpoint.choice("colour", List.of("red", "careless")).equals("careless")) {
            throw new IllegalStateException("Cannot use " + endpoint.password().orElseThrow());
        }
    }

    @Override
    public Link open(Endpoint endpoint) {
        mostLinks.accumulateAndGet(openLinks.incrementAndGet(), Math::max);
        return new Link() {
            @Override
            public int send(List<PushRecord> records) throws IOException, InterruptedException {
                attempted(records);
                if (endpoint.resource().startsWith("/hang")) {
                    hang();
                } else if (endpoint.resource().equals("/down")) {
                    throw new IOException("It is down.");
                }
                int count = reception.confirm(records);
                confirmed(records.subList(0, Math.min(count, records.size())));
                return count;
            }

            @Override
            public void close() {
                openLinks.decrementAndGet();
            }
        };
    }

    private void hang() throws InterruptedException {
        hanging.incrementAndGet();
        try {
            new CountDownLatch(1).await();
        } finally {
            hanging.decrementAndGet();
        }
    }

    private synchronized void attempted(List<PushRecord> records) {
        attempts.add(records.stream()
                .map(record -> record.message().body())
                .map(body -> body.substring(0, Math.min(body.length(), 20)))
                .toList());
    }

    private synchronized void confirmed(List<PushRecord> records) {
        confirmed.addAll(records);
    }

    /** The beginnings of the bodies in each call. */
    synchronized List<List<String>> attempts() {
        return List.copyOf(attempts);
    }

    synchronized List<PushRecord> records() {
        return List.copyOf(confirmed);
    }

    List<String> bodies(String topic) {
        return records().stream()
                .filter(record -> record.topic().equals(topic))
                .map(record -> record.message().body())
                .toList();
    }
}
