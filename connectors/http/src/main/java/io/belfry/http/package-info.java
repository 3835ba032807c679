/** The servlet that AWS clients call, and the way of one request through it. */
@NullMarked
package io.belfry.http;

import org.jspecify.annotations.NullMarked;
