package io.belfry.shell.listening;

import io.belfry.api.EventListener;
import io.belfry.api.JsonNotification;

/** Where the events of a console subscription go. */
public interface EventSink extends EventListener<JsonNotification>, AutoCloseable {
    /** Lets go of what it holds, and ends a call that is blocked. Closing again does nothing. */
    @Override
    void close();
}
