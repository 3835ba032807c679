/** What clients did and saw under faults, as lines that outlive their process. */
@NullMarked
package io.belfry.testkit.internal.history;

import org.jspecify.annotations.NullMarked;
