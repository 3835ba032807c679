/** Which of a topic's entries a consumer has yet to delete, and who holds their leases. Nothing here is safe for several threads. */
@NullMarked
package io.belfry.topic.consumer;

import org.jspecify.annotations.NullMarked;
