package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import java.util.concurrent.TimeUnit;

/**
 * An instance that is owed events, though nothing can be sent to it.
 *
 * @param since when it was last there, on this member's monotonic clock
 * @param closed whether it has closed and may get a successor. If not, it is on a member that this one has not met,
 *     and another member has told of it.
 */
public record AbsentInstance(String member, SubscriptionEntry entry, long since, boolean closed) {
    private static final int MAX_AGE_MILLIS = Integer.MAX_VALUE;

    static AbsentInstance read(FrameReader in, long now) {
        return new AbsentInstance(
                in.text(),
                SubscriptionEntry.decode(in.block()),
                now - TimeUnit.MILLISECONDS.toNanos(in.number(MAX_AGE_MILLIS)),
                in.flag());
    }

    void write(FrameWriter out, long now) {
        long age = Math.min(MAX_AGE_MILLIS, TimeUnit.NANOSECONDS.toMillis(Math.max(0, now - since)));
        out.text(member).block(entry.encode()).number(age).flag(closed);
    }
}
