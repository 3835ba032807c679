package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.wire.WireReader;
import io.belfry.dispatcher.internal.wire.WireWriter;

/** Names one version of the bucket of one run of a member. */
record Stamp(String member, long incarnation, long version) {
    static Stamp read(WireReader in) {
        return new Stamp(in.text(), in.fixed(Long.BYTES), in.number());
    }

    void write(WireWriter out) {
        out.text(member).fixed(incarnation, Long.BYTES).number(version);
    }
}
