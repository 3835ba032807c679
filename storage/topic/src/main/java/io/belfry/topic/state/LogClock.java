package io.belfry.topic.state;

import io.belfry.log.internal.LeaderTime;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The log's time, in milliseconds. It adds up the intervals between readings of a leader's monotonic clock, so no wall clock moves it, and
 * it stands still across a change of leader: a lease may last longer than asked, and never shorter.
 */
public final class LogClock {
    private long now;
    private long run;
    private long monotonic;
    private long wall;

    void restore(DataInput in) throws IOException {
        now = in.readLong();
        run = in.readLong();
        monotonic = in.readLong();
        wall = in.readLong();
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(now);
        out.writeLong(run);
        out.writeLong(monotonic);
        out.writeLong(wall);
    }

    void advance(LeaderTime stamp) {
        if (stamp.run() != run) {
            run = stamp.run();
            monotonic = stamp.monotonicMillis();
        } else if (stamp.monotonicMillis() > monotonic) {
            now += stamp.monotonicMillis() - monotonic;
            monotonic = stamp.monotonicMillis();
        }
        wall = stamp.wallMillis();
    }

    long now() {
        return now;
    }

    /** For display only. */
    public long wall() {
        return wall;
    }
}
