package io.belfry.model.internal;

import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows the payload in an event's body. */
record EventOrigin(String publisherId, Map<String, @Nullable Object> context, Map<String, @Nullable Object> metadata) {
    static EventOrigin read(WireReader in) {
        in.skip();
        in.next();
        if (!(in.json() instanceof String publisherId)) {
            throw new ValueException("its bytes are damaged (the publisher's id is not a string)");
        }
        in.next();
        Map<String, @Nullable Object> context = in.isNull() ? Collections.emptyMap() : in.object();
        in.next();
        return new EventOrigin(publisherId, context, in.isNull() ? Collections.emptyMap() : in.object());
    }

    void write(WireWriter out) {
        out.json(publisherId);
        write(out, "context", context);
        write(out, "metadata", metadata);
    }

    private static void write(WireWriter out, String name, Map<String, @Nullable Object> members) {
        try {
            out.json(members.isEmpty() ? null : members);
        } catch (ValueException e) {
            throw new ValueException("in the " + name + ", " + e.describe(), e.getCause());
        }
    }
}
