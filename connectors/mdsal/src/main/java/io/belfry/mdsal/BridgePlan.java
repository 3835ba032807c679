package io.belfry.mdsal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The types to bridge, worked out from the settings and the installed YANG models.
 *
 * @param rules the rule for each type to be bridged; a module that is not installed is listed as the rule names it
 */
record BridgePlan(BridgeSettings settings, Models models, Map<TypeName, BridgeRule> rules, List<String> problems) {
    static BridgePlan of(BridgeSettings settings, Models models) {
        Map<TypeName, BridgeRule> rules = new TreeMap<>();
        List<String> problems = new ArrayList<>();
        settings.rules().forEach((name, rule) -> {
            List<TypeName> carried = models.topLevel(name);
            List<TypeName> refused = models.insideData(name);
            String subject = "Rule " + rule.name() + ": ";
            carried.forEach(type -> rules.put(type, settings.ruleFor(type).orElseThrow()));
            refused.forEach(type -> problems.add(
                    subject + type + " belongs to a data node, and the bridge carries only top-level notifications."));
            if (!models.hasModule(name.module())) {
                rules.put(name, rule);
                problems.add(subject + "the module " + name.module() + " is not installed on this member.");
            } else if (carried.isEmpty() && refused.isEmpty()) {
                if (!name.isWholeModule()) {
                    rules.put(name, rule);
                }
                problems.add(subject + "the module " + name.module() + " has no notification"
                        + (name.isWholeModule() ? "." : " " + name.name() + "."));
            }
        });
        return new BridgePlan(
                settings, models, rules, problems.stream().distinct().toList());
    }
}
