/** Who subscribes to what, on every member, and how that spreads. */
@NullMarked
package io.belfry.impl.gossip;

import org.jspecify.annotations.NullMarked;
