/** Belfry and its peers, one class each, made by name in the JVM that is measured. */
@NullMarked
package io.belfry.bench.systems;

import org.jspecify.annotations.NullMarked;
