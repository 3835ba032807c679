/** Keeps a session open on the provider in use. */
@NullMarked
package io.belfry.impl.cluster;

import org.jspecify.annotations.NullMarked;
