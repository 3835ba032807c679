/** Checks a history against Belfry's guarantees. Each checker reports a sentence for each violation. */
@NullMarked
package io.belfry.testkit.internal.check;

import org.jspecify.annotations.NullMarked;
