package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;

/** Names one version of the bucket of one run of a member. */
public record BucketVersion(String member, long incarnation, long version) {
    public static BucketVersion read(FrameReader in) {
        return new BucketVersion(in.text(), in.fixed(Long.BYTES), in.number());
    }

    public void write(FrameWriter out) {
        out.text(member).fixed(incarnation, Long.BYTES).number(version);
    }
}
