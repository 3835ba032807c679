/** The replicated state: topics, their FIFOs and the buckets, and the commands that change them. */
@NullMarked
package io.belfry.queue.state;

import org.jspecify.annotations.NullMarked;
