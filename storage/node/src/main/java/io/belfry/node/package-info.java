/** One member's storage: its shard, and the state machines in it. Start at {@link io.belfry.node.StorageNode}. */
@NullMarked
package io.belfry.node;

import org.jspecify.annotations.NullMarked;
