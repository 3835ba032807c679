/** Time, threads, counters and logging: what the broker is given, so that a simulation can give its own. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.dispatcher.internal.runtime;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
