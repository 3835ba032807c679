/** What a bundle implements to push topics over one more protocol. Start at {@link io.belfry.spi.push.Pusher}. */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.spi.push;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
