/** What Belfry takes from OpenDaylight's own cluster: its members, and its singletons. */
@NullMarked
package io.belfry.odl;

import org.jspecify.annotations.NullMarked;
