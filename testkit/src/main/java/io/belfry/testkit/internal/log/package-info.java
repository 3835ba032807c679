/** A replicated log without Raft, whose leaders, delays and lost replies a seed decides. */
@NullMarked
package io.belfry.testkit.internal.log;

import org.jspecify.annotations.NullMarked;
