package io.belfry.topic.consumer;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A set of positions, as runs of consecutive ones. Mostly there is one run, however many positions. */
final class PositionRuns {
    private static final class Run {
        long from;
        long to;

        Run(long from, long to) {
            this.from = from;
            this.to = to;
        }
    }

    /** In order, and none empty; {@code to} is excluded. */
    private final List<Run> runs = new ArrayList<>(1);

    private long size;

    void restore(DataInput in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            Run run = new Run(in.readLong(), in.readLong());
            runs.add(run);
            size += run.to - run.from;
        }
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(runs.size());
        for (Run run : runs) {
            out.writeLong(run.from);
            out.writeLong(run.to);
        }
    }

    long size() {
        return size;
    }

    int runCount() {
        return runs.size();
    }

    /** Adds one that is beyond all others. */
    void add(long position) {
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last != null && last.to == position) {
            last.to++;
        } else {
            runs.add(new Run(position, position + 1));
        }
        size++;
    }

    /** The first from a position on, or {@link TopicConsumer#NONE}. */
    long from(long position) {
        int place = placeOf(position);
        return place == runs.size() ? TopicConsumer.NONE : Math.max(position, runs.get(place).from);
    }

    /** Removes one that is there. */
    void remove(long position) {
        int place = placeOf(position);
        Run run = runs.get(place);
        if (position > run.from) {
            runs.add(place++, new Run(run.from, position));
        }
        run.from = position + 1;
        if (run.from == run.to) {
            runs.remove(place);
        }
        size--;
    }

    void clear() {
        runs.clear();
        size = 0;
    }

    private int placeOf(long position) {
        int place = 0;
        while (place < runs.size() && runs.get(place).to <= position) {
            place++;
        }
        return place;
    }
}
