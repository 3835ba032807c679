/** An application that publishes numbered events through the Java API, and writes down those that it hears. */
@NullMarked
package io.belfry.itests.probe;

import org.jspecify.annotations.NullMarked;
