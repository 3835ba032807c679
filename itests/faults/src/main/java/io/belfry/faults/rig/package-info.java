/** Three Karaf nodes with a network, disks and clocks that can be made to fail. */
@NullMarked
package io.belfry.faults.rig;

import org.jspecify.annotations.NullMarked;
