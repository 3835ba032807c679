/** The replicated data trees. Start at {@link io.belfry.api.data.DataBroker}. */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.api.data;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
