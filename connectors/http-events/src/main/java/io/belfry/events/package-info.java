/** Notifications over plain HTTP. */
@NullMarked
package io.belfry.events;

import org.jspecify.annotations.NullMarked;
