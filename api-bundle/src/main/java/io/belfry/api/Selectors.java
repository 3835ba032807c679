package io.belfry.api;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The built-in policies. They are immutable values that the broker applies on the publishing member; their
 * {@link Selector#select select} cannot be called by an application.
 */
public final class Selectors {
    private static final String BY_KEY = "by-key:";
    private static final String OWNER = "owner:";
    private static final int MAX_POINTER_LENGTH = 1024;
    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");

    private static final Selector LOCAL = new BuiltInSelector("local");
    private static final Selector ALL = new BuiltInSelector("all");
    private static final Selector ONE = new BuiltInSelector("one");
    private static final Selector ROUND_ROBIN = new BuiltInSelector("round-robin");
    private static final Selector LEAST_LOADED = new BuiltInSelector("least-loaded");
    private static final Selector SINGLETON = new BuiltInSelector("singleton");
    private static final Selector EXCLUSIVE = new BuiltInSelector("exclusive");

    private static final Selector LEADER = new BuiltInSelector("leader");
    private static final Selector BY_NODE = new BuiltInSelector("by-key");

    private Selectors() {}

    /** The instances on the publishing member. The default for notifications. For data changes it is like {@link #all}. */
    public static Selector local() {
        return LOCAL;
    }

    /** Every instance. */
    public static Selector all() {
        return ALL;
    }

    /** One instance, on the publishing member if there is any. */
    public static Selector one() {
        return ONE;
    }

    /** Each instance in turn. Every publishing member keeps its own turn. */
    public static Selector roundRobin() {
        return ROUND_ROBIN;
    }

    /** The instance with the smallest backlog. An event waits at its publisher until an instance is nearly idle. */
    public static Selector leastLoaded() {
        return LEAST_LOADED;
    }

    /** The oldest instance. This is not a lock: each side of a partition has one. */
    public static Selector singleton() {
        return SINGLETON;
    }

    /**
     * One instance, which holds a lease in the shard. At most one is active even in a partition, and none on the side
     * of the minority. It needs the feature {@code belfry-data}.
     */
    public static Selector exclusive() {
        return EXCLUSIVE;
    }

    /** The instances on the shard's leader. The default for data changes, and only for them. */
    public static Selector leader() {
        return LEADER;
    }

    /** For data changes only: an event is split by watched node, and the same node always goes to the same instance. */
    public static Selector byKey() {
        return BY_NODE;
    }

    /**
     * The same instance for the same key, from every publisher. An instance that joins or leaves moves only its own
     * share of the keys. Events without the key all go to one instance.
     *
     * @param pointer where the key is in the payload, as a JSON Pointer such as {@code /switchId}. A data change is
     *     split by watched node, and the key is in that node.
     */
    public static Selector byKey(String pointer) {
        return keyed(BY_KEY, pointer);
    }

    /**
     * The instance that has {@linkplain ListenerRegistration#claim(String) claimed} the event's key.
     *
     * @param pointer as for {@link #byKey(String)}
     */
    public static Selector owner(String pointer) {
        return keyed(OWNER, pointer);
    }

    /**
     * Returns the policy for a console word, in any letter case and with {@code _} or {@code -}: {@code local}, {@code all}, {@code one},
     * {@code round-robin}, {@code least-loaded}, {@code singleton}, {@code exclusive}, {@code by-key:/pointer},
     * {@code owner:/pointer}, {@code by-key} or {@code leader}.
     *
     * @throws IllegalArgumentException for any other word
     */
    public static Selector parse(String word) {
        String bare = word.strip();
        String hyphenated = bare.replace('_', '-');
        for (String prefix : List.of(BY_KEY, OWNER)) {
            if (hyphenated.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return keyed(prefix, bare.substring(prefix.length()));
            }
        }
        return Stream.of(LOCAL, ALL, ONE, ROUND_ROBIN, LEAST_LOADED, SINGLETON, EXCLUSIVE, LEADER, BY_NODE)
                .filter(selector -> selector.toString().equalsIgnoreCase(hyphenated))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("\"" + word + "\" is not a policy. Use local, all, "
                        + "one, round-robin, least-loaded, singleton, exclusive, by-key:/pointer or owner:/pointer;"
                        + " for data changes also leader or by-key."));
    }

    /** Returns the console word of a built-in policy, and nothing for an application's own selector. */
    public static Optional<String> wordOf(Selector selector) {
        return selector instanceof BuiltInSelector builtIn ? Optional.of(builtIn.word()) : Optional.empty();
    }

    private static Selector keyed(String prefix, String pointer) {
        if (!pointer.startsWith("/")
                || pointer.length() > MAX_POINTER_LENGTH
                || BAD_ESCAPE.matcher(pointer).find()) {
            throw new IllegalArgumentException(
                    prefix.replace(":", "") + " needs a JSON Pointer such as /switchId, of at most "
                            + MAX_POINTER_LENGTH + " characters, with ~ written as ~0, but got \"" + pointer + "\".");
        }
        return new BuiltInSelector(prefix + pointer);
    }
}
