/** A replicated log and the state machine that it drives. Start at {@link io.belfry.log.internal.ReplicatedLog}. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.log.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
