/** The shards other than the default one, and where topics and replicas go. It is replicated state of the default shard. */
@NullMarked
package io.belfry.topic.catalogue;

import org.jspecify.annotations.NullMarked;
