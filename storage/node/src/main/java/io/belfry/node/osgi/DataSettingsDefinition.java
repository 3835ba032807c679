package io.belfry.node.osgi;

import io.belfry.node.DataSettings;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the settings to management tools. {@link DataSettings} reads and checks them. */
@ObjectClassDefinition(name = "Belfry data", description = "The replicated data trees")
@interface DataSettingsDefinition {
    @AttributeDefinition(
            description = "Where this member keeps its replica. A relative name starts from Karaf's base folder.")
    String folder() default "belfry-data";

    @AttributeDefinition(
            description = "Who votes when the shard is founded. By default, the first five members by name.",
            required = false)
    String first_voters() default "";

    @AttributeDefinition(description = "How long a commit or a read may take.")
    int commit_deadline_millis() default 30_000;

    @AttributeDefinition(description = "How much of the log makes a snapshot due.")
    int snapshot_log_bytes() default 16_777_216;

    @AttributeDefinition(
            description = "How long the changes of a group that shares work are kept while it has no instance.")
    int group_grace_millis() default 300_000;

    @AttributeDefinition(
            description = "How much heap this member's commits may make the trees take; 0 is a quarter of its heap.")
    long trees_max_bytes() default 0;
}
