/** The tour of {@code bin/cluster demo}, through the example application. */
@NullMarked
package io.belfry.cluster.demo;

import org.jspecify.annotations.NullMarked;
