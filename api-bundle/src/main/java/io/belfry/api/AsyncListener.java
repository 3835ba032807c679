package io.belfry.api;

import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Starts work on each event and returns without waiting for it, so that many events are under way with no thread for each. It is
 * called by one thread at a time, as {@link Listener} describes. The actions of its stages run wherever those complete, so
 * state that they share with it must be safe for any thread.
 *
 * @param <T> a notification, a data change or a topic's entry
 */
@ConsumerType
@FunctionalInterface
public interface AsyncListener<T> extends Listener {
    /**
     * Starts to handle one event.
     *
     * @return a stage whose completion confirms the event. One that fails counts as a throw
     */
    CompletionStage<?> handle(T event);
}
