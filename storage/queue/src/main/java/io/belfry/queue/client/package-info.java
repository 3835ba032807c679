/** The services for topics and buckets on one member: they check a call, put it into the log, and read its answer. */
@NullMarked
package io.belfry.queue.client;

import org.jspecify.annotations.NullMarked;
