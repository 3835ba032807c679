/** Which entries of one FIFO are there, and who holds them. Nothing here is safe for several threads. */
@NullMarked
package io.belfry.queue.fifo;

import org.jspecify.annotations.NullMarked;
