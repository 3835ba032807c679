package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.internal.ClusterState;

/**
 * What follows each {@link GossipMessage}: the state of the sender's storage.
 *
 * @param version of the sender's bucket, which holds the bindings that the status speaks of
 */
record StorageNotice(long version, ClusterState.Status status) {
    /** Stands for the notice of an earlier release, which sends none. */
    static final StorageNotice NONE = new StorageNotice(0, new ClusterState.Status(1, false, false, false));

    static StorageNotice read(FrameReader in) {
        return in.remaining() == 0
                ? NONE
                : new StorageNotice(
                        in.number(),
                        new ClusterState.Status(in.number(Integer.MAX_VALUE), in.flag(), in.flag(), in.flag()));
    }

    void write(FrameWriter out) {
        out.number(version).number(status.level()).flag(status.hasBindings());
        out.flag(status.diskNearlyFull()).flag(status.memoryFull());
    }
}
