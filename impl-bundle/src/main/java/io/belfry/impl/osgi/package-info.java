/** The Declarative Services shells around the broker. */
@NullMarked
package io.belfry.impl.osgi;

import org.jspecify.annotations.NullMarked;
