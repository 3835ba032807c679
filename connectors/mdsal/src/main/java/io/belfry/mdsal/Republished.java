package io.belfry.mdsal;

import java.time.Instant;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/** A notification that came in from Belfry. MD-SAL hands listeners this same object, so the bridge knows not to send it out again. */
record Republished(Absolute type, ContainerNode body, Instant time) implements DOMNotification, DOMEvent {
    @Override
    public Absolute getType() {
        return type;
    }

    @Override
    public ContainerNode getBody() {
        return body;
    }

    @Override
    public Instant getEventInstant() {
        return time;
    }
}
