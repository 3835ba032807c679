/** Keeps a replica running: finds its shard, restarts it after a failure, and changes the members. */
@NullMarked
package io.belfry.log.supervision;

import org.jspecify.annotations.NullMarked;
