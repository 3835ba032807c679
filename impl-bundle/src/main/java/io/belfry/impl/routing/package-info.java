/** Which instances get an event: by type, then filter, then policy. */
@NullMarked
package io.belfry.impl.routing;

import org.jspecify.annotations.NullMarked;
