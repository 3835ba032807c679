/** The services for topics and buckets, on one member. */
@NullMarked
package io.belfry.queue;

import org.jspecify.annotations.NullMarked;
