/** The Declarative Services shell around the data broker. */
@NullMarked
package io.belfry.tree.osgi;

import org.jspecify.annotations.NullMarked;
