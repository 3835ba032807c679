package io.belfry.mdsal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The bridge's settings, all checked. Immutable. */
public final class BridgeSettings {
    public static final String PID = "io.belfry.mdsal";

    private final Map<TypeName, BridgeRule> rules;
    private final List<ChangeRule> changeRules;
    private final List<DeviceRule> deviceRules;
    private final int maxBacklogBytes;

    BridgeSettings(
            Map<TypeName, BridgeRule> rules,
            List<ChangeRule> changeRules,
            List<DeviceRule> deviceRules,
            int maxBacklogBytes) {
        this.rules = Collections.unmodifiableMap(rules);
        this.changeRules = List.copyOf(changeRules);
        this.deviceRules = List.copyOf(deviceRules);
        this.maxBacklogBytes = maxBacklogBytes;
    }

    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting
     */
    static BridgeSettings parse(Map<String, ?> properties) {
        return new RuleReader(properties).settings();
    }

    /** The rules, keyed by the types and modules that they name. */
    Map<TypeName, BridgeRule> rules() {
        return rules;
    }

    /** The rule that names a type, or else the one that names its module. */
    Optional<BridgeRule> ruleFor(TypeName type) {
        return Optional.ofNullable(rules.getOrDefault(type, rules.get(type.wholeModule())));
    }

    List<ChangeRule> changeRules() {
        return changeRules;
    }

    /** By their names. */
    List<DeviceRule> deviceRules() {
        return deviceRules;
    }

    boolean needsController() {
        return !changeRules.isEmpty() || !deviceRules.isEmpty();
    }

    int maxBacklogBytes() {
        return maxBacklogBytes;
    }
}
