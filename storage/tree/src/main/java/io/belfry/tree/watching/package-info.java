/** This member's data listeners, and the delivery of changes to the groups that share work. */
@NullMarked
package io.belfry.tree.watching;

import org.jspecify.annotations.NullMarked;
