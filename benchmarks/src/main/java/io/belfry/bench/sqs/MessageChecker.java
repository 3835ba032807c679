package io.belfry.bench.sqs;

import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RunFailure;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;

/** Hands out the events of one drive, and notices one that is received twice or changed. Safe for any thread. */
public final class MessageChecker {
    private final BitSet received = new BitSet();
    private int issued;

    public synchronized List<String> issue(int count) {
        issued += count;
        return LongStream.range(issued - count, issued)
                .mapToObj(NetworkEvent::numbered)
                .map(NetworkEvent::toText)
                .toList();
    }

    /** Takes the bodies of messages that were received and deleted. */
    public synchronized void settle(List<String> bodies) {
        for (String body : bodies) {
            NetworkEvent event = NetworkEvent.ofText(body);
            if (event.sequence() >= issued
                    || !body.equals(NetworkEvent.numbered(event.sequence()).toText())) {
                throw new RunFailure("A client got an event that nobody published: " + event + ".");
            }
            if (received.get((int) event.sequence())) {
                throw new RunFailure("The clients got event " + event.sequence() + " twice.");
            }
            received.set((int) event.sequence());
        }
    }

    public synchronized int issued() {
        return issued;
    }

    public synchronized int outstanding() {
        return issued - received.cardinality();
    }
}
