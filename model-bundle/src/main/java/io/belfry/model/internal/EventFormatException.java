package io.belfry.model.internal;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.Misfit;
import org.jspecify.annotations.Nullable;

/** An event cannot be encoded or decoded. The message names the type, the field and the cause. */
public final class EventFormatException extends RuntimeException {
    public EventFormatException(String message) {
        super(message);
    }

    public EventFormatException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static EventFormatException cannot(String action, String type, Exception failure) {
        Misfit misfit = Misfit.of(failure);
        return new EventFormatException(
                "Cannot " + action + " " + Excerpt.plain(type) + ": " + misfit.describe() + ".", misfit.getCause());
    }
}
