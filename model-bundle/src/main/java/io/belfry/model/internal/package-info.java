/** What the rest of Belfry uses of an event (its forms, readers, keys, filters and files), and to read settings. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.model.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
