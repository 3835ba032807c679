/** The broker's side of what it lends to storage. */
@NullMarked
package io.belfry.impl.lending;

import org.jspecify.annotations.NullMarked;
