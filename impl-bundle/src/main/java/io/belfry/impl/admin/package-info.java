/** The read-only views for operators. */
@NullMarked
package io.belfry.impl.admin;

import org.jspecify.annotations.NullMarked;
