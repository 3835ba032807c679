package io.belfry.events.osgi;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the settings to management tools. {@link EventsSettings} reads and checks them. */
@ObjectClassDefinition(name = "Belfry events over HTTP", description = "Publishing by POST, and Server-Sent Events")
@interface EventsSettingsDefinition {
    @AttributeDefinition(description = "How many streams may be open on this member.")
    int streams_max() default 256;

    @AttributeDefinition(description = "About how much memory the queues of all streams may take together.")
    int streams_max_bytes() default 67_108_864;

    @AttributeDefinition(
            description = "How often a stream gets a comment line, which shows whether its reader has gone.")
    int heartbeat_millis() default 5000;

    @AttributeDefinition(description = "How many requests may be publishing on this member at once.")
    int posts_max() default 64;

    @AttributeDefinition(description = "The largest body. All bodies in flight may take four times as much.")
    int body_max_bytes() default 4_194_304;

    @AttributeDefinition(description = "How long a body may take to arrive.")
    int body_deadline_millis() default 30_000;
}
