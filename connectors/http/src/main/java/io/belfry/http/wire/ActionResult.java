package io.belfry.http.wire;

/** The result of an action, which can be written in either JSON or XML. */
@FunctionalInterface
public interface ActionResult {
    /** The result of an action that returns no data. */
    ActionResult NONE = reply -> {};

    void writeTo(Reply reply);
}
