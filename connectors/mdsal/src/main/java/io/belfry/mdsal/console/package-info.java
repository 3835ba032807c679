/** The bridge's console command. */
@NullMarked
package io.belfry.mdsal.console;

import org.jspecify.annotations.NullMarked;
