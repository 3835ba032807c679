/** Hands the entries of pushed topics to the pushers. */
@NullMarked
package io.belfry.topic.push;

import org.jspecify.annotations.NullMarked;
