/** What a shard's leader passes on to other shards: definitions, bucket records and dead letters. */
@NullMarked
package io.belfry.topic.relay;

import org.jspecify.annotations.NullMarked;
