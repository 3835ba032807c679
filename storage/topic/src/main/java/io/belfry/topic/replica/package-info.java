/** One member's replica of one shard's topics, and the questions that any member can put to it. */
@NullMarked
package io.belfry.topic.replica;

import org.jspecify.annotations.NullMarked;
