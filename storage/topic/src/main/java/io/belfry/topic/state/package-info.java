/** The replicated state of all topics, and the commands that change it. */
@NullMarked
package io.belfry.topic.state;

import org.jspecify.annotations.NullMarked;
