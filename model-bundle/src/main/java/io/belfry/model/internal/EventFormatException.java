package io.belfry.model.internal;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.ValueException;
import org.jspecify.annotations.Nullable;

/** An event cannot be encoded or decoded. The message names the type, the field and the cause. */
public final class EventFormatException extends RuntimeException {
    private final String withoutContent;

    public EventFormatException(String message) {
        this(message, null);
    }

    public EventFormatException(String message, @Nullable Throwable cause) {
        this(message, message, cause);
    }

    private EventFormatException(String message, String withoutContent, @Nullable Throwable cause) {
        super(message, cause);
        this.withoutContent = withoutContent;
    }

    /** The message without the event's content, for the log, whose readers may not be allowed to see events. */
    public String withoutContent() {
        return withoutContent;
    }

    static EventFormatException cannot(String action, String type, Exception failure) {
        ValueException misfit = ValueException.of(failure);
        String lead = "Cannot " + action + " " + Excerpt.plain(type) + ": ";
        return new EventFormatException(
                lead + misfit.describe() + ".", lead + misfit.withoutContent() + ".", misfit.getCause());
    }
}
