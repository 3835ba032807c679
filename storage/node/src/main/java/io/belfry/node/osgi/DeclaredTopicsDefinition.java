package io.belfry.node.osgi;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the settings to management tools. {@link io.belfry.node.DeclaredTopics} reads and checks them. */
@ObjectClassDefinition(
        name = "Belfry's declared topics",
        description = "For each topic, consumer, bucket and binding, these with its name in place of NAME")
@interface DeclaredTopicsDefinition {
    @AttributeDefinition(required = false, description = "The topics, parted by commas.")
    String topics();

    @AttributeDefinition(required = false, description = "One of a topic's attributes.")
    String topic_NAME_ATTRIBUTE();

    @AttributeDefinition(required = false, description = "The topic of a named consumer: one of topics.")
    String consumer_NAME_topic();

    @AttributeDefinition(required = false, description = "One of that consumer's attributes.")
    String consumer_NAME_ATTRIBUTE();

    @AttributeDefinition(required = false, description = "The tree of a bucket: config or operational.")
    String bucket_NAME_store();

    @AttributeDefinition(required = false, description = "Its path there.")
    String bucket_NAME_path();

    @AttributeDefinition(required = false, description = "One of topics.")
    String binding_NAME_topic();

    @AttributeDefinition(required = false, description = "For notifications: a type, or a prefix that ends in *.")
    String binding_NAME_type();

    @AttributeDefinition(required = false, description = "What they must pass.")
    String binding_NAME_filter();

    @AttributeDefinition(
            required = false,
            description = "For data changes: one of these buckets. NAME is then the binding's id.")
    String binding_NAME_bucket();

    @AttributeDefinition(required = false, description = "The S3 events that pass, parted by commas.")
    String binding_NAME_events();

    @AttributeDefinition(required = false, description = "What an object's key must start with.")
    String binding_NAME_prefix();

    @AttributeDefinition(required = false, description = "What it must end with.")
    String binding_NAME_suffix();

    @AttributeDefinition(required = false, description = "What the whole of it must match.")
    String binding_NAME_regex();
}
