package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.link.MessageEnvelope;
import io.belfry.dispatcher.internal.link.RemoteOutlet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the remote copies of one event into one envelope for each member. For one thread. */
final class Envelopes {
    // Most events go to one member, and need no list.
    private @Nullable MessageEnvelope first;
    private List<MessageEnvelope> others = List.of();

    /** Adds a copy whose credit is taken. */
    void add(QueuedEvent queuedEvent, RemoteOutlet outlet, @Nullable AckHandle handle) {
        if (first == null) {
            first = new MessageEnvelope(queuedEvent, outlet, handle);
            return;
        }
        if (first.add(outlet, handle)) {
            return;
        }
        for (MessageEnvelope envelope : others) {
            if (envelope.add(outlet, handle)) {
                return;
            }
        }
        others = others.isEmpty() ? new ArrayList<>() : others;
        others.add(new MessageEnvelope(queuedEvent, outlet, handle));
    }

    int count() {
        return first == null ? 0 : 1 + others.size();
    }

    /** Posts and forgets them. With {@code complete}, the event gets no others. */
    void post(MessageEnvelope.@Nullable Witness witness, boolean complete) {
        if (first != null) {
            first.post(witness, complete && others.isEmpty());
            first = null;
        }
        if (!others.isEmpty()) {
            others.forEach(envelope -> envelope.post(witness, false));
            others = List.of();
        }
    }
}
