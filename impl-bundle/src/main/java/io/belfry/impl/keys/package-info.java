/** A cluster's keys: making them, and reading and watching this member's. */
@NullMarked
package io.belfry.impl.keys;

import org.jspecify.annotations.NullMarked;
