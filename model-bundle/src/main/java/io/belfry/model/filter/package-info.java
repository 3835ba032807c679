/** Filter clauses, and patterns with the meaning that oslo.messaging gives them. */
@NullMarked
package io.belfry.model.filter;

import org.jspecify.annotations.NullMarked;
