package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.Cargo;
import io.belfry.dispatcher.internal.flow.Claim;
import io.belfry.dispatcher.internal.link.MessageEnvelope;
import io.belfry.dispatcher.internal.link.RemoteOutlet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the remote copies of one event into one envelope for each member. For one thread. */
final class Envelopes {
    private final List<MessageEnvelope> envelopes = new ArrayList<>(2);

    /** Adds a copy whose credit is taken. */
    void add(Cargo cargo, RemoteOutlet outlet, @Nullable Claim claim) {
        for (MessageEnvelope envelope : envelopes) {
            if (envelope.add(outlet, claim)) {
                return;
            }
        }
        envelopes.add(new MessageEnvelope(cargo, outlet, claim));
    }

    int count() {
        return envelopes.size();
    }

    void post(MessageEnvelope.@Nullable Witness witness) {
        for (MessageEnvelope envelope : envelopes) {
            envelope.post(witness);
        }
        envelopes.clear();
    }
}
