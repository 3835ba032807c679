/** What the queue lends to the pushers. No application should use it. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.queue.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
