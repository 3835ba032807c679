/** Drains pushed topics to their endpoints. */
@NullMarked
package io.belfry.push;

import org.jspecify.annotations.NullMarked;
