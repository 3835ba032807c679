/** The thin shell that knows Declarative Services. */
@NullMarked
package io.belfry.queue.osgi;

import org.jspecify.annotations.NullMarked;
