/** What lets Ratis run without a port. */
@NullMarked
package io.belfry.shard.alone;

import org.jspecify.annotations.NullMarked;
