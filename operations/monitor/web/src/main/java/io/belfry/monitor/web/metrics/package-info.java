/** The Prometheus metrics. */
@NullMarked
package io.belfry.monitor.web.metrics;

import org.jspecify.annotations.NullMarked;
