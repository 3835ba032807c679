/** The MBeans. They have no operation and no setter, and show no payload and no secret. */
@NullMarked
package io.belfry.monitor.jmx;

import org.jspecify.annotations.NullMarked;
