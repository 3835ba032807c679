/** The topic service of one member. Start at {@link io.belfry.topic.TopicBroker}. */
@NullMarked
package io.belfry.topic;

import org.jspecify.annotations.NullMarked;
