package io.belfry.model.json;

import org.jspecify.annotations.Nullable;

/** A value that cannot be read or written. It collects its path while it travels up to the event that it spoils. */
public final class Misfit extends RuntimeException {
    private static final int MAX_PATH = 200;

    private String path = "";

    public Misfit(String cause) {
        this(cause, null);
    }

    public Misfit(String cause, @Nullable Throwable origin) {
        super(cause, origin, false, false);
    }

    /** Any failure as a misfit. */
    public static Misfit of(Throwable failure) {
        return failure instanceof Misfit misfit ? misfit : new Misfit(Excerpt.plain(failure.toString()), failure);
    }

    public static Misfit expected(String wanted, @Nullable Object found) {
        return new Misfit("expected " + wanted + ", found " + Excerpt.of(found));
    }

    /** Notes the member or index that the value was in. */
    public Misfit within(Object step) {
        path = "/" + Excerpt.plain(step.toString().replace("~", "~0").replace("/", "~1")) + path;
        return this;
    }

    /** The field, where there is one, and the cause. */
    public String describe() {
        String shown = path.length() > MAX_PATH ? path.substring(0, MAX_PATH) + "..." : path;
        return (path.isEmpty() ? "" : "at " + shown + ", ") + getMessage();
    }
}
