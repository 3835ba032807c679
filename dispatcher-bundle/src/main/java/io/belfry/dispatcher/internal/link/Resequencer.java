package io.belfry.dispatcher.internal.link;

import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.Unpacker;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Hands on at-least-once segments once each and in order, holding those behind a gap. For one thread at a time. */
final class Resequencer {
    private final Unpacker unpacker;
    private final NavigableMap<Long, FrameReader> held = new TreeMap<>();
    private long next = 1;

    Resequencer(Unpacker unpacker) {
        this.unpacker = unpacker;
    }

    /** Takes the segments of one frame, and returns whether any of them was new. */
    boolean accept(long first, FrameReader body) {
        boolean anyNew = false;
        for (long number = first; body.remaining() > 0; number++) {
            FrameReader segment = new FrameReader(body.block());
            if (number >= next && number < next + ResendLog.MAX_SEGMENTS) {
                anyNew |= held.putIfAbsent(number, segment) == null;
            }
            for (FrameReader due; (due = held.remove(next)) != null; ) {
                next++;
                unpacker.read(due);
            }
        }
        return anyNew;
    }

    Ack ack(long position) {
        return new Ack(position, next, held.isEmpty() ? 0 : held.firstKey());
    }
}
