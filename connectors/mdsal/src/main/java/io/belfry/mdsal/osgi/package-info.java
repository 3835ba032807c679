/** The Declarative Services shell around the bridge. */
@NullMarked
package io.belfry.mdsal.osgi;

import org.jspecify.annotations.NullMarked;
