/** Topics, and the Message FIFO of each. Start at {@link io.belfry.api.queue.TopicService}. */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.api.queue;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
