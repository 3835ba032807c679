/** A topic's entries on disk, in segment files. The manual calls those parts. */
@NullMarked
package io.belfry.topic.segment;

import org.jspecify.annotations.NullMarked;
