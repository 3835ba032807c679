/** What the broker lends to the storage bundles. It promises no compatibility. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.impl.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
