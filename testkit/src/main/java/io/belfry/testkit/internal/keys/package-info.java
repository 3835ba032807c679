/** Keys, relays and checks for the tests of a secured cluster. */
@NullMarked
package io.belfry.testkit.internal.keys;

import org.jspecify.annotations.NullMarked;
