/**
 * Publishing and subscribing. Start at {@link io.belfry.api.NotificationProviderService}.
 *
 * <p>A <em>JSON value</em> in this API is null, a {@link java.lang.String}, a {@link java.lang.Boolean}, a
 * {@link java.lang.Number}, or an unmodifiable list or string-keyed map of JSON values.
 */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
