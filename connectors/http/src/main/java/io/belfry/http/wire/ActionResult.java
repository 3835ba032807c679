package io.belfry.http.wire;

/** What an action has to say, in whichever protocol it was asked. */
@FunctionalInterface
public interface ActionResult {
    /** That of an action which only has an effect. */
    ActionResult NONE = reply -> {};

    void writeTo(Reply reply);
}
