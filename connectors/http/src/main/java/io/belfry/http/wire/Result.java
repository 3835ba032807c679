package io.belfry.http.wire;

/** What an action has to say, in whichever protocol it was asked. */
@FunctionalInterface
public interface Result {
    /** That of an action which only has an effect. */
    Result NONE = reply -> {};

    void writeTo(Reply reply);
}
