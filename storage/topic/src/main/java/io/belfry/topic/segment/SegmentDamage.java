package io.belfry.topic.segment;

import java.io.IOException;

/** A segment does not hold what was written to it. */
public final class SegmentDamage extends IOException {
    SegmentDamage(Segment segment, String what) {
        super("the part " + segment.name() + " is damaged: " + what);
    }
}
