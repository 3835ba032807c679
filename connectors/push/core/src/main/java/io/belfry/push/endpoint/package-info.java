/** Where a topic is pushed to, whether that is allowed, and how it is dialled. */
@NullMarked
package io.belfry.push.endpoint;

import org.jspecify.annotations.NullMarked;
