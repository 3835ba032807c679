package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Something that happened. Implement it with a record, whose components are the event's payload, or use
 * {@link JsonNotification}. Interfaces that extend it are supertypes that one can subscribe to.
 *
 * <p>A notification must not change once it is published: listeners on the same member get the object itself, and it
 * is encoded later, on another thread.
 */
@ConsumerType
public interface Notification {}
