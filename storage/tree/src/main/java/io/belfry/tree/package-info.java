/** The data broker of one member. Start at {@link io.belfry.tree.TreeBroker}. */
@NullMarked
package io.belfry.tree;

import org.jspecify.annotations.NullMarked;
