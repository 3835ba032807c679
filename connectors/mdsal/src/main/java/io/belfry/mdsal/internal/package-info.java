/** What the bridge needs of a controller's cluster. For Belfry's own bundles only. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.mdsal.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
