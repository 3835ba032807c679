/** Looks at the cluster and judges its health, for the console, the MBeans and the routes alike. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.monitor.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
