/** One Raft group on Apache Ratis, and this member's replica of it. Start at {@link io.belfry.shard.internal.Shard}. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.shard.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
