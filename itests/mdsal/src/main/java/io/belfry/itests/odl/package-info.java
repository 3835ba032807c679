/** An OpenDaylight application that knows nothing of Belfry. */
@NullMarked
package io.belfry.itests.odl;

import org.jspecify.annotations.NullMarked;
