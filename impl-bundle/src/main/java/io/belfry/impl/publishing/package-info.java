/** From a publish call to the queues and links, and back to its receipt. */
@NullMarked
package io.belfry.impl.publishing;

import org.jspecify.annotations.NullMarked;
