/** From an application's listener to a subscription, and back when it closes. */
@NullMarked
package io.belfry.impl.subscribing;

import org.jspecify.annotations.NullMarked;
