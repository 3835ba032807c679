/** What the topics offer to the pushers. No application should use it. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.topic.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
