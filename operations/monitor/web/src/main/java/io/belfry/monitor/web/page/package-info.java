/** The status page: its files, and the figures that it polls. */
@NullMarked
package io.belfry.monitor.web.page;

import org.jspecify.annotations.NullMarked;
