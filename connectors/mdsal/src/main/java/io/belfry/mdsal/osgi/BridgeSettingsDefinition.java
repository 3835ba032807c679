package io.belfry.mdsal.osgi;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the settings to management tools, as far as their keys are fixed. */
@ObjectClassDefinition(
        name = "Belfry's bridge to MD-SAL",
        description =
                "Each rule has rule.NAME.types for notifications, rule.NAME.path for datastore changes, or rule.NAME.devices")
@interface BridgeSettingsDefinition {
    @AttributeDefinition(
            description =
                    "About how much JSON of one type may wait in MD-SAL's queues before the bridge stops adding to them.")
    int backlog_max_bytes() default 8_388_608;
}
