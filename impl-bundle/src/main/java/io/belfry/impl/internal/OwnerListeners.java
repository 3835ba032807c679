package io.belfry.impl.internal;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ActivationListener;
import io.belfry.api.HandoverListener;
import org.jspecify.annotations.Nullable;

/** Whom an instance tells when its keys change, or when it becomes active and ceases to be. */
public record OwnerListeners(
        @Nullable HandoverListener handover, @Nullable ActivationListener activation) {
    public static final OwnerListeners NONE = new OwnerListeners(null, null);

    public OwnerListeners with(HandoverListener listener) {
        return new OwnerListeners(requireNonNull(listener, "listener"), activation);
    }

    public OwnerListeners with(ActivationListener listener) {
        return new OwnerListeners(handover, requireNonNull(listener, "listener"));
    }
}
