/** OpenDaylight's logins, for Belfry's routes. */
@NullMarked
package io.belfry.aaa;

import org.jspecify.annotations.NullMarked;
