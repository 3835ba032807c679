/** Carries YANG notifications out of OpenDaylight's MD-SAL into Belfry, and back in on other members. */
@NullMarked
package io.belfry.mdsal;

import org.jspecify.annotations.NullMarked;
