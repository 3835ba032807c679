/** What every call on a topic needs: checks of its arguments, and the way into the log. */
@NullMarked
package io.belfry.topic.access;

import org.jspecify.annotations.NullMarked;
