/** The {@code sdn:} commands, which play the network and look at the application. */
@NullMarked
package io.belfry.examples.sdn.console;

import org.jspecify.annotations.NullMarked;
