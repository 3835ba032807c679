/** Bytes between members: numbers, text, frames, and messages cut to fit them. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.dispatcher.internal.wire;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
