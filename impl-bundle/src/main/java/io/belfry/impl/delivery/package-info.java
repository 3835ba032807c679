/** From a subscription's queue to its listener. */
@NullMarked
package io.belfry.impl.delivery;

import org.jspecify.annotations.NullMarked;
