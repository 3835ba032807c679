package io.belfry.topic.state;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** What a topic counts. The order is part of the format. */
public enum Total {
    PUSHED,
    DELETED,
    EXPIRED,
    DEAD_LETTERED,
    REJECTED,
    DROPPED_QUOTA,
    DROPPED_TIME_TO_LIVE,
    DROPPED_MAX_RETRIES;

    static final List<Total> ALL = List.of(values());

    static Total read(DataInput in) throws IOException {
        int place = in.readUnsignedByte();
        if (place >= ALL.size()) {
            throw new IOException("there is no total " + place);
        }
        return ALL.get(place);
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(ALL.indexOf(this));
    }
}
