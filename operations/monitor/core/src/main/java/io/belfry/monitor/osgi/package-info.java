/** The thin shell that knows Declarative Services. */
@NullMarked
package io.belfry.monitor.osgi;

import org.jspecify.annotations.NullMarked;
