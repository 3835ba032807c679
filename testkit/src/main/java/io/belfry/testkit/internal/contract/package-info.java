/** What the provider contract puts a provider through. */
@NullMarked
package io.belfry.testkit.internal.contract;

import org.jspecify.annotations.NullMarked;
