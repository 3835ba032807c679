/**
 * A small SDN application, installed alike on every node. One event, {@link io.belfry.examples.sdn.LinkDown}, has three
 * listeners with three policies.
 */
@NullMarked
package io.belfry.examples.sdn;

import org.jspecify.annotations.NullMarked;
