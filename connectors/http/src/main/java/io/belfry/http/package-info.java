/** The routes that AWS clients call. */
@NullMarked
package io.belfry.http;

import org.jspecify.annotations.NullMarked;
