/** Pushes to HTTP endpoints. */
@NullMarked
package io.belfry.pusher.http;

import org.jspecify.annotations.NullMarked;
