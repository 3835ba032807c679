/** The data broker: transactions on the shard, as one bundle sees them. */
@NullMarked
package io.belfry.tree;

import org.jspecify.annotations.NullMarked;
