/** The monitor's routes. */
@NullMarked
package io.belfry.monitor.web;

import org.jspecify.annotations.NullMarked;
