/** The part files that hold a FIFO's entries. Nothing here is safe for several threads. */
@NullMarked
package io.belfry.queue.parts;

import org.jspecify.annotations.NullMarked;
