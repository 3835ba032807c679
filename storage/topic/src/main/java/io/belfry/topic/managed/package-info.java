/** What Belfry keeps running for an application: its declarations, and its consumers. */
@NullMarked
package io.belfry.topic.managed;

import org.jspecify.annotations.NullMarked;
