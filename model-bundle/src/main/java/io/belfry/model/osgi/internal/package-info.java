/** What several of Belfry's bundles ask of the framework. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.model.osgi.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
