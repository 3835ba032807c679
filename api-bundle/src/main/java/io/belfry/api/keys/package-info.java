/** Making and rotating a cluster's keys, for operators' tools. Start at {@link io.belfry.api.keys.KeyAdmin}. */
@Export
@Version("1.0.0")
@NullMarked
package io.belfry.api.keys;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
