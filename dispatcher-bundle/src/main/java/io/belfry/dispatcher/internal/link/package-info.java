/** One member's connection to another, on top of a provider that may lose frames. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.dispatcher.internal.link;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
