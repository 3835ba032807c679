/** The shell that runs the drain in OSGi. */
@NullMarked
package io.belfry.push.osgi;

import org.jspecify.annotations.NullMarked;
