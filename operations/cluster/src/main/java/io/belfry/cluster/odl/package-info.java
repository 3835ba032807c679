/** {@code bin/odl}: whole OpenDaylight controllers as the nodes of a local cluster, with simulated devices. */
@NullMarked
package io.belfry.cluster.odl;

import org.jspecify.annotations.NullMarked;
