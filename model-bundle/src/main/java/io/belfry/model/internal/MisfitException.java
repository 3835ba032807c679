package io.belfry.model.internal;

import io.belfry.model.json.ValueException;

/** A value does not fit its record, or has no JSON form. The message names the place, the field and the cause. */
public final class MisfitException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String withoutContent;

    MisfitException(String lead, ValueException misfit) {
        super(lead + ": " + misfit.describe() + ".");
        this.withoutContent = lead + ": " + misfit.withoutContent() + ".";
    }

    /** The message for the log, whose readers may not be allowed to see the value. */
    public String withoutContent() {
        return withoutContent;
    }
}
