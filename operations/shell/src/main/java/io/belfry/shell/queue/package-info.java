/** Topics and buckets on the console. */
@NullMarked
package io.belfry.shell.queue;

import org.jspecify.annotations.NullMarked;
