package io.belfry.model.json;

import org.jspecify.annotations.Nullable;

/** A value cannot be read or written. Each enclosing object or array adds to its path as the exception propagates. */
public final class ValueException extends RuntimeException {
    private static final int MAX_PATH = 200;

    private final @Nullable String discreet;
    private String path = "";

    public ValueException(String cause) {
        this(cause, null);
    }

    public ValueException(String cause, @Nullable Throwable origin) {
        this(cause, null, origin);
    }

    /** For a cause that quotes the value. {@code discreet} says the same without the value, for the log. */
    public ValueException(String cause, @Nullable String discreet, @Nullable Throwable origin) {
        super(cause, origin, false, false);
        this.discreet = discreet;
    }

    /** Wraps any failure, unless it already is a {@code ValueException}. */
    public static ValueException of(Throwable failure) {
        return failure instanceof ValueException misfit
                ? misfit
                : new ValueException(
                        Excerpt.plain(failure.toString()), failure.getClass().getName(), failure);
    }

    public static ValueException expected(String wanted, @Nullable Object found) {
        return new ValueException("expected " + wanted + ", found " + Excerpt.of(found), "expected " + wanted, null);
    }

    /** Notes the member or index that the value was in. */
    public ValueException within(Object step) {
        String outer = "/" + Excerpt.plain(Pointer.escape(step.toString()));
        path = outer + path.substring(0, Math.min(path.length(), MAX_PATH));
        return this;
    }

    /** The outermost field and the cause, with no value, and no deeper name, which may be a map's key. */
    public String withoutContent() {
        int second = path.indexOf('/', 1);
        String place = second < 0 ? "at " + path : "in " + path.substring(0, second);
        return (path.isEmpty() ? "" : place + ", ") + (discreet == null ? getMessage() : discreet);
    }

    /** The field, where there is one, and the cause. */
    public String describe() {
        String shown = path.length() > MAX_PATH ? path.substring(0, MAX_PATH) + "..." : path;
        return (path.isEmpty() ? "" : "at " + shown + ", ") + getMessage();
    }
}
