/** The replicated log that ships: a Raft group for each shard, all in one {@link io.belfry.log.internal.raft.RaftHost}. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.log.internal.raft;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
