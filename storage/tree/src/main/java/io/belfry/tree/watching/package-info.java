/** This member's listeners, and the leader's handing of events to the groups that share work. */
@NullMarked
package io.belfry.tree.watching;

import org.jspecify.annotations.NullMarked;
