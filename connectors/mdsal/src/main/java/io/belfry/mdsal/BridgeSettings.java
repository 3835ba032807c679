package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.mdsal.BridgeRule.Direction;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.SettingsFile;
import io.belfry.model.internal.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bridge's settings, all checked. Immutable. */
public final class BridgeSettings {
    public static final String PID = "io.belfry.mdsal";

    private static final int MAX_TYPES = 4096;
    private static final Pattern RULE_KEY =
            Pattern.compile("rule\\.([A-Za-z0-9_-]{1,64})\\.(types|direction|policy|filter|priority|guarantee)");
    private final Map<TypeName, BridgeRule> rules;
    private final int maxBacklogBytes;

    private BridgeSettings(Map<TypeName, BridgeRule> rules, int maxBacklogBytes) {
        this.rules = Collections.unmodifiableMap(rules);
        this.maxBacklogBytes = maxBacklogBytes;
    }

    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting
     */
    static BridgeSettings parse(Map<String, ?> properties) {
        return new Reading(properties).settings();
    }

    /** The rules, keyed by the types and modules that they name. */
    Map<TypeName, BridgeRule> rules() {
        return rules;
    }

    /** The rule that names a type, or else the one that names its module. */
    Optional<BridgeRule> ruleFor(TypeName type) {
        return Optional.ofNullable(rules.getOrDefault(type, rules.get(type.wholeModule())));
    }

    int maxBacklogBytes() {
        return maxBacklogBytes;
    }

    private static final class Reading {
        private final Map<String, Object> unread = new TreeMap<>();
        private final Map<TypeName, BridgeRule> rules = new TreeMap<>();
        private final List<String> faults = new ArrayList<>();

        Reading(Map<String, ?> properties) {
            SettingsFile.keys(properties).forEach(key -> unread.put(key, properties.get(key)));
        }

        BridgeSettings settings() {
            int backlog = take("backlog.max.bytes", 8 << 20, text -> Words.positive("It", text, 1 << 30));
            List<String> names = unread.keySet().stream()
                    .map(RULE_KEY::matcher)
                    .filter(Matcher::matches)
                    .map(key -> key.group(1))
                    .distinct()
                    .toList();
            names.forEach(this::readRule);
            unread.keySet()
                    .forEach(
                            key -> faults.add(
                                    "There is no setting \"" + key + "\". A rule has rule.NAME.types,"
                                            + " .direction, .policy, .filter, .priority and .guarantee, where NAME is letters, digits, - and _."));
            if (rules.size() > MAX_TYPES) {
                faults.add("The rules name " + rules.size() + " modules and types, and " + MAX_TYPES + " is the most.");
            }
            if (!faults.isEmpty()) {
                throw new IllegalArgumentException(String.join(" ", faults));
            }
            return new BridgeSettings(rules, backlog);
        }

        private void readRule(String name) {
            String key = "rule." + name + ".";
            Direction direction =
                    take(key + "direction", Direction.BOTH, text -> Words.parse(Direction.class, "It", text));
            List<String> idle = switch (direction) {
                case BOTH -> List.of();
                case OUT -> List.of("policy", "filter");
                case IN -> List.of("priority", "guarantee");
            };
            idle.stream()
                    .filter(part -> !take(key + part, "", text -> text).isEmpty())
                    .forEach(part -> faults.add(key + part + " has no effect while the direction is "
                            + Words.of(direction) + ". Remove it, or set it on the other side."));
            BridgeRule rule = new BridgeRule(
                    name,
                    direction,
                    take(key + "policy", Selectors.all(), Reading::policy),
                    take(key + "filter", NotificationFilter.any(), Reading::filter),
                    take(key + "priority", Priority.NORMAL, text -> Words.parse(Priority.class, "It", text)),
                    take(key + "guarantee", Guarantee.AT_MOST_ONCE, text -> Words.parse(Guarantee.class, "It", text)));
            List<String> types = Pattern.compile("[,\\s]+")
                    .splitAsStream(take(key + "types", "", text -> text))
                    .filter(type -> !type.isEmpty())
                    .toList();
            if (types.isEmpty()) {
                faults.add(key + "types is missing. Name YANG modules, or types as module:name.");
            }
            types.forEach(type -> add(type, rule, key + "types"));
        }

        private void add(String type, BridgeRule rule, String key) {
            try {
                BridgeRule earlier = rules.put(TypeName.parse(type), rule);
                if (earlier != null && !earlier.equals(rule)) {
                    faults.add("The rules " + earlier.name() + " and " + rule.name() + " both name " + type + ".");
                }
            } catch (IllegalArgumentException e) {
                faults.add(key + ": " + e.getMessage());
            }
        }

        private <T> T take(String key, T fallback, Function<String, T> parser) {
            boolean given = unread.containsKey(key);
            Object value = unread.remove(key);
            if (given && value == null) {
                faults.add(SettingsFile.unreadable(key));
            }
            try {
                return value == null || value.toString().isBlank()
                        ? fallback
                        : parser.apply(value.toString().strip());
            } catch (IllegalArgumentException e) {
                faults.add(key + ": " + e.getMessage());
                return fallback;
            }
        }

        private static Selector policy(String word) {
            Selector policy = Selectors.parse(word);
            if (policy.equals(Selectors.leader()) || policy.equals(Selectors.byKey())) {
                throw new IllegalArgumentException(
                        "The policy " + policy + " is for data changes. Use singleton or by-key:/pointer.");
            }
            if (policy.toString().startsWith("owner:")) {
                throw new IllegalArgumentException(
                        "The bridge claims no keys, so it cannot have the policy " + policy + ". Use by-key:/pointer.");
            }
            return policy;
        }

        private static NotificationFilter filter(String json) {
            NotificationFilter filter = CompiledFilter.parse(json);
            var unused = CompiledFilter.compile(filter);
            return filter;
        }
    }
}
