package io.belfry.tree.watching;

import io.belfry.api.Handover;
import io.belfry.api.HandoverListener;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.Json;
import org.jspecify.annotations.Nullable;

/** A handover under {@code by-key}, asked with a listener's keys. The broker knows only the keys of {@link ChangeReference}s. */
record KeyHandover(Handover references, boolean byPath) implements Handover {
    static OwnerListeners adapt(OwnerListeners listeners, Selector selector) {
        HandoverListener listener = listeners.handover();
        String policy = Selectors.wordOf(selector).orElse("");
        if (listener == null || !policy.startsWith(WatchPolicies.BY_KEY)) {
            return listeners;
        }
        HandoverListener adapted =
                handover -> listener.onHandover(new KeyHandover(handover, policy.equals(WatchPolicies.BY_KEY)));
        return listeners.with(adapted);
    }

    @Override
    public boolean loses(@Nullable Object key) {
        return references.loses(referenceKey(key));
    }

    @Override
    public boolean gains(@Nullable Object key) {
        return references.gains(referenceKey(key));
    }

    private int referenceKey(@Nullable Object key) {
        return (byPath ? String.valueOf(key) : Json.write(EventKey.jsonOf(key))).hashCode();
    }
}
