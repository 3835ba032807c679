package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Counters;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the envelopes that one link has sent, per link and in this member's counters. Only the link's dispatcher task adds. */
public final class SentCounts {
    private final Counters counters;
    private final AtomicLong envelopes = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    SentCounts(Counters counters) {
        this.counters = counters;
    }

    public long envelopes() {
        return envelopes.get();
    }

    public long bytes() {
        return bytes.get();
    }

    void add(long moreEnvelopes, long moreBytes) {
        counters.add(Counter.ENVELOPES_SENT, moreEnvelopes);
        counters.add(Counter.ENVELOPE_BYTES, moreBytes);
        envelopes.lazySet(envelopes.get() + moreEnvelopes);
        bytes.lazySet(bytes.get() + moreBytes);
    }
}
