package io.belfry.topic.segment;

/** What the state knows of one file: a run of entries with consecutive positions. */
final class Segment {
    /** Bounds its index. */
    static final int MAX_ENTRIES = 65_536;

    final long topic;
    final long first;

    /** The log's time at its first entry, and so no later than at any other. */
    final long opened;

    int count;
    int length;

    /** No earlier than the wall time of any of its entries. Those are not in order, since leaders' clocks differ and dead letters keep theirs. */
    long latestPush = Long.MIN_VALUE;

    Segment(long topic, long first, long opened) {
        this.topic = topic;
        this.first = first;
        this.opened = opened;
    }

    /** The position after its last. */
    long end() {
        return first + count;
    }

    String name() {
        return topic + "-" + first + ".part";
    }
}
