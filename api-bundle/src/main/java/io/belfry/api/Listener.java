package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * What every kind of listener shares.
 *
 * <p>A registered listener is called by one thread at a time, never the publisher's or the network's, and each call
 * sees what the one before it wrote. It may block, publish and close its own registration. If it throws, an
 * at-most-once event is counted as dropped and an at-least-once event is tried again; later events still come.
 */
@ConsumerType
public interface Listener {
    /**
     * Says that events meant for this listener were dropped. The call comes as soon as the loss is known, which can
     * be before older events that are still queued.
     *
     * @param count how many, since the last such call
     */
    default void onMissed(long count) {}
}
