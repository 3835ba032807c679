/** What the shard replicates: both trees, and what each group that shares work has yet to confirm. */
@NullMarked
package io.belfry.tree.state;

import org.jspecify.annotations.NullMarked;
