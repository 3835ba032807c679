/** Time, threads, memory, counters and logging: what the broker and storage are given, so that a simulation can give its own. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.runtime.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
