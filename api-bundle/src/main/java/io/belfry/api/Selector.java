package io.belfry.api;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Decides which instances of a group get an event. {@link Selectors} has the built-in ones.
 *
 * <p>An application's own selector runs on the publishing member if the group has an instance there, and otherwise on
 * the member of the oldest instance, which forwards. It is called by many threads at once, publishers' among them, so
 * it must be thread-safe and quick. If it throws, or returns an instance that it was not given, its group alone
 * misses the event, and that is counted.
 */
@ConsumerType
@FunctionalInterface
public interface Selector {
    /**
     * Chooses.
     *
     * @param event the notification, as the group's listener would get it
     * @param instances the reachable instances whose filter passed, oldest first; never empty, and unmodifiable
     * @return any of those instances, or none
     */
    List<InstanceLocator> select(Notification event, List<InstanceLocator> instances);
}
