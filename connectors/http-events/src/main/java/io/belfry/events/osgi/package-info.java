/** The Declarative Services shell around the routes. */
@NullMarked
package io.belfry.events.osgi;

import org.jspecify.annotations.NullMarked;
