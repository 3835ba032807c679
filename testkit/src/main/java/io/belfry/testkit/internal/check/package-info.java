/** Holds a history to the promises. Each checker gives a sentence for each that was broken. */
@NullMarked
package io.belfry.testkit.internal.check;

import org.jspecify.annotations.NullMarked;
