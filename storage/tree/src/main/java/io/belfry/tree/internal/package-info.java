/** What the data broker lends to the queue, which shares its shard. It promises no compatibility. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.tree.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
