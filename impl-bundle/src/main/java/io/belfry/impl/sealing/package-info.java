/** Encrypts and authenticates frames with the cluster's key, above any provider that does not do so itself. */
@NullMarked
package io.belfry.impl.sealing;

import org.jspecify.annotations.NullMarked;
