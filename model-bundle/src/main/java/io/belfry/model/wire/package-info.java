/** An event's bytes. */
@NullMarked
package io.belfry.model.wire;

import org.jspecify.annotations.NullMarked;
