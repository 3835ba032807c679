/** What listeners are interested in, and the events that a difference makes for them. */
@NullMarked
package io.belfry.tree.change;

import org.jspecify.annotations.NullMarked;
