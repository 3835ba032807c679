/** The Declarative Services shell around the storage node. */
@NullMarked
package io.belfry.node.osgi;

import org.jspecify.annotations.NullMarked;
