/** Receives and long polls, and the entries and markers that they return. */
@NullMarked
package io.belfry.topic.reading;

import org.jspecify.annotations.NullMarked;
