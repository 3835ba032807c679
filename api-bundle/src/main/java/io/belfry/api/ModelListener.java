package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears several types: each public method {@code onXxx} with one parameter of a {@link Notification} type is
 * subscribed to that type. The methods share one queue, so only one of them runs at a time, and the rules of
 * {@link Listener} hold across them.
 */
@ConsumerType
public interface ModelListener extends Listener {}
