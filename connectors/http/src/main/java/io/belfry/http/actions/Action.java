package io.belfry.http.actions;

import io.belfry.http.access.AccessKey;
import io.belfry.http.access.Right;
import io.belfry.http.wire.ActionResult;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One thing that a client can ask for.
 *
 * @param rights a key needs one of them
 */
public record Action<T>(String name, Set<Right> rights, Function<T, CompletionStage<ActionResult>> effect) {
    static final Set<Right> ANY_KEY = Set.of(Right.values());
    static final Set<Right> CONSUMER = Set.of(Right.CONSUME);
    static final Set<Right> PUBLISHER = Set.of(Right.PUBLISH);
    static final Set<Right> ADMINISTRATOR = Set.of(Right.ADMINISTER);

    /** The input is not read for a key that lacks the right. */
    public CompletionStage<ActionResult> perform(AccessKey key, Supplier<T> input) {
        key.require(rights, name);
        return effect.apply(input.get());
    }

    static CompletionStage<ActionResult> silently(CompletionStage<?> effect) {
        return effect.thenApply(ignored -> ActionResult.NONE);
    }
}
