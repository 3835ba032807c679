/** Immutable trees, the writes that make new ones, and the differences between them. */
@NullMarked
package io.belfry.tree.node;

import org.jspecify.annotations.NullMarked;
