/** Takes each call on a topic to the shards that have its entries, and puts their answers together. */
@NullMarked
package io.belfry.topic.routing;

import org.jspecify.annotations.NullMarked;
