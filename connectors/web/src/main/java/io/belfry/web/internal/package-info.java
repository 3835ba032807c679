/** What the routes share: Karaf's whiteboard and login, requests that hold no thread, and their bodies in memory or on disk. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.web.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
