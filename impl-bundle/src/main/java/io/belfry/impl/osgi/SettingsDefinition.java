package io.belfry.impl.osgi;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the settings to management tools. {@link Settings} reads and checks them. */
@ObjectClassDefinition(name = "Belfry", description = "The clustered notification broker")
@interface SettingsDefinition {
    @AttributeDefinition(description = "Members with another cluster name are ignored.")
    String cluster_name() default "belfry";

    @AttributeDefinition(description = "This member's name, unique in the cluster.")
    String member_name() default "node-1";

    @AttributeDefinition(
            description = "Every member as name=host:port, parted by commas. With none, no port is opened.",
            required = false)
    String members() default "";

    @AttributeDefinition(description = "Allows a port without authentication on an address other than loopback.")
    boolean insecure_network() default false;

    @AttributeDefinition(
            description = "The folder of this member's keys, from belfry:keys-create. With none, nothing is encrypted.",
            required = false)
    String keys() default "";

    @AttributeDefinition(description = "The size of the largest event that can leave this member.")
    int event_max_bytes() default 1_048_576;

    @AttributeDefinition(description = "The deepest nesting of an event that can leave this member.")
    int event_max_depth() default 64;

    @AttributeDefinition(
            description = "What queues and unconfirmed work may take together; 0 is a quarter of the heap.")
    long memory_max_bytes() default 0;

    @AttributeDefinition(description = "How many events a new subscription queues from each publishing member.")
    int queue_capacity() default 16_384;

    @AttributeDefinition(description = "About how many bytes a new subscription queues from each publishing member.")
    int queue_max_bytes() default 16_777_216;

    @AttributeDefinition(description = "How long a publisher waits for half of a full queue to drain.")
    int slow_after_millis() default 3_000;

    @AttributeDefinition(description = "How long an at-least-once event may stay unconfirmed.")
    int receipt_deadline_millis() default 30_000;

    @AttributeDefinition(description = "About how many bytes of unconfirmed at-least-once events this member holds.")
    int pending_max_bytes() default 33_554_432;

    @AttributeDefinition(description = "How often a listener that throws is called with one at-least-once event.")
    int listener_attempts() default 5;

    @AttributeDefinition(description = "How long at-least-once events wait for an instance or a member that is away.")
    int absence_limit_millis() default 20_000;

    @AttributeDefinition(description = "How long an unreachable member's subscriptions are remembered.")
    int member_grace_millis() default 300_000;

    @AttributeDefinition(description = "How long an exclusive instance stays active without renewing its lease.")
    int lease_millis() default 8_000;
}
