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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the bridge's settings once, and gathers all their faults. */
final class RuleReader {
    private static final int MAX_TYPES = 4096;
    /** Each has a thread on every controller, and an election. */
    private static final int MAX_PATHS = 256;

    private static final List<String> PARTS = List.of(
            "types",
            "direction",
            "policy",
            "filter",
            "path",
            "store",
            "devices",
            "stream",
            "omit",
            "keep",
            "priority",
            "guarantee");
    private static final Pattern RULE_KEY =
            Pattern.compile("rule\\.([A-Za-z0-9_-]{1,64})\\.(" + String.join("|", PARTS) + ")");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]*");

    private final List<ChangeRule> changeRules = new ArrayList<>();
    private final List<DeviceRule> deviceRules = new ArrayList<>();
    private final Map<String, Object> unread = new TreeMap<>();
    private final Map<TypeName, BridgeRule> rules = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();

    RuleReader(Map<String, ?> properties) {
        Map<String, ?> written = SettingsFile.read(properties);
        SettingsFile.keys(written).forEach(key -> unread.put(key, written.get(key)));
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
                .forEach(key -> faults.add("There is no setting \"" + key + "\". A rule has rule.NAME."
                        + String.join(", .", PARTS) + ", where NAME is letters, digits, - and _."));
        if (changeRules.size() > MAX_PATHS) {
            faults.add(changeRules.size() + " rules have a path, and " + MAX_PATHS + " is the most.");
        }
        if (rules.size() > MAX_TYPES) {
            faults.add("The rules name " + rules.size() + " modules and types, and " + MAX_TYPES + " is the most.");
        }
        if (!faults.isEmpty()) {
            throw new IllegalArgumentException(String.join(" ", faults));
        }
        return new BridgeSettings(rules, changeRules, deviceRules, backlog);
    }

    private void readRule(String name) {
        String key = "rule." + name + ".";
        if (isSet(key + "path") || isSet(key + "store")) {
            readChanges(name, key);
            refuseRest(
                    key,
                    "a path. Its subscribers choose their own policy and filter, and get its events at least once");
        } else if (isSet(key + "devices")) {
            readDevices(name, key);
            refuseRest(key, "devices. Its subscribers choose their own policy and filter");
        } else {
            readTypes(name, key);
            refuseRest(key, "neither a path nor devices");
        }
    }

    private void readChanges(String name, String key) {
        if (!isSet(key + "path")) {
            faults.add(key + "path is missing. Name the nodes as RESTCONF does, with * for any key.");
        }
        var store = take(
                key + "store",
                ChangeRule.Store.CONFIG,
                text -> Words.parse(ChangeRule.Store.class, "It", text.replaceFirst("(?i)^configuration$", "config")));
        changeRules.add(new ChangeRule(
                name,
                store,
                take(key + "path", new DataPattern(List.of()), DataPattern::parse),
                priority(key),
                omitted(key)));
    }

    private void readDevices(String name, String key) {
        deviceRules.add(new DeviceRule(
                name,
                setOf(
                        key + "devices",
                        id -> DataPattern.decode(
                                checked(id, id.matches("[^*\"'#]*\\*?"), "a node id, or a prefix that ends in *"))),
                setOf(key + "types", TypeName::parse),
                take(
                        key + "stream",
                        "",
                        stream -> checked(stream, stream.matches("[!-~&&[^\"'#]]+"), "a stream's name, or none")
                                .replaceFirst("(?i)^none$", DeviceRule.NO_STREAM)),
                priority(key),
                guarantee(key, Guarantee.AT_LEAST_ONCE),
                omitted(key)));
    }

    private OmittedFields omitted(String key) {
        Function<String, String> name =
                word -> checked(word, WORD.matcher(word).matches(), "a node's name, without its module");
        return new OmittedFields(setOf(key + "omit", name), setOf(key + "keep", name));
    }

    private Priority priority(String key) {
        return take(key + "priority", Priority.NORMAL, text -> Words.parse(Priority.class, "It", text));
    }

    private Guarantee guarantee(String key, Guarantee fallback) {
        return take(key + "guarantee", fallback, text -> Words.parse(Guarantee.class, "It", text));
    }

    private <T> Set<T> setOf(String key, Function<String, T> parser) {
        return take(key, Set.of(), text -> wordsOf(text).map(parser).collect(Collectors.toUnmodifiableSet()));
    }

    private void refuseRest(String key, String what) {
        PARTS.stream()
                .filter(part -> !take(key + part, "", text -> text).isEmpty())
                .forEach(part -> faults.add(key + part + " has no effect in a rule with " + what + "."));
    }

    private boolean isSet(String key) {
        return unread.get(key) != null && !unread.get(key).toString().isBlank();
    }

    private static Stream<String> wordsOf(String text) {
        return Pattern.compile("[,\\s]+").splitAsStream(text).filter(word -> !word.isEmpty());
    }

    private static String checked(String word, boolean right, String expected) {
        if (!right) {
            throw new IllegalArgumentException("\"" + word + "\" is not " + expected + ".");
        }
        return word;
    }

    private void readTypes(String name, String key) {
        Direction direction = take(key + "direction", Direction.BOTH, text -> Words.parse(Direction.class, "It", text));
        List<String> idle = switch (direction) {
            case BOTH -> List.of();
            case OUT -> List.of("policy", "filter");
            case IN -> List.of("priority", "guarantee");
        };
        idle.stream()
                .filter(part -> !take(key + part, "", text -> text).isEmpty())
                .forEach(part -> faults.add(key + part + " has no effect while the direction is " + Words.of(direction)
                        + ". Remove it, or set it on the other side."));
        BridgeRule rule = new BridgeRule(
                name,
                direction,
                take(key + "policy", Selectors.all(), RuleReader::policy),
                take(key + "filter", NotificationFilter.any(), RuleReader::filter),
                priority(key),
                guarantee(key, Guarantee.AT_MOST_ONCE));
        List<String> types = wordsOf(take(key + "types", "", text -> text)).toList();
        if (types.isEmpty()) {
            faults.add(
                    key
                            + "types is missing. Name YANG modules, or types as module:name. Or give the rule a path, or devices.");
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
        if (policy.toString().startsWith("owner:") && !policy.toString().endsWith("/" + DeviceSessions.KEY)) {
            throw new IllegalArgumentException("The bridge claims only devices, so the pointer of " + policy
                    + " must end in /node-id. Use by-key:/pointer.");
        }
        if (policy.equals(Selectors.exclusive())) {
            throw new IllegalArgumentException(
                    "MD-SAL's listeners cannot be told that a lease has ended, so the bridge cannot keep exclusive. Use singleton.");
        }
        return policy;
    }

    private static NotificationFilter filter(String json) {
        NotificationFilter filter = CompiledFilter.parse(json);
        var unused = CompiledFilter.compile(filter);
        return filter;
    }
}
