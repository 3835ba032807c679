/** The health command. It is not in the shell's bundle, whose commands Karaf withdraws while the broker is stopped. */
@NullMarked
package io.belfry.monitor.console;

import org.jspecify.annotations.NullMarked;
