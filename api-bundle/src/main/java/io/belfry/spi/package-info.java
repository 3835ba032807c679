/** What a provider implements to carry Belfry's frames. Start at {@link io.belfry.spi.DistributedPubSubProxy}. */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
