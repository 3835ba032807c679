/** Appends the events that a topic is bound to. */
@NullMarked
package io.belfry.topic.binding;

import org.jspecify.annotations.NullMarked;
