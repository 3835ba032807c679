/** The subscriptions that the console makes, and the places that their events go to. */
@NullMarked
package io.belfry.shell.listening;

import org.jspecify.annotations.NullMarked;
