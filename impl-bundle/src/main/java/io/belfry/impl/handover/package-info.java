/**
 * Moves keys from one owner to the next, so that only one handles a key at a time, and tells the instances.
 *
 * <p>Each member takes every change of a group's owners through four stages, and begins each only when all members
 * have finished the one before: it has <em>flushed</em> when the old owners have finished what it sent them,
 * <em>released</em> when its own instances have heard what they lose, <em>gained</em> when they are about to hear what
 * they gain, and <em>settled</em> when it has sent on the events that it held back.
 */
@NullMarked
package io.belfry.impl.handover;

import org.jspecify.annotations.NullMarked;
