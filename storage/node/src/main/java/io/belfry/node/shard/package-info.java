/** The shards beside the default one: this member's replicas of them, its way to the others, and what operators do to them. */
@NullMarked
package io.belfry.node.shard;

import org.jspecify.annotations.NullMarked;
