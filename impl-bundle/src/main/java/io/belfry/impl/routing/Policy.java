package io.belfry.impl.routing;

import io.belfry.model.internal.EventKey;
import org.jspecify.annotations.Nullable;

/**
 * A policy as routing applies it.
 *
 * @param key where the key is, for {@link Kind#BY_KEY}
 */
public record Policy(Kind kind, String word, @Nullable EventKey key) {
    private static final String BY_KEY = "by-key:";

    public enum Kind {
        LOCAL,
        ALL,
        ONE,
        ROUND_ROBIN,
        LEAST_LOADED,
        BY_KEY,
        SINGLETON,
        LEADER,
        CUSTOM
    }

    /** Reads a word from the registry. One that only a later release knows is left to its own member, as custom. */
    public static Policy of(String word, boolean data) {
        if (data && (word.equals("by-key") || word.startsWith(BY_KEY))) {
            return new Policy(Kind.BY_KEY, word, EventKey.at("/key"));
        }
        if (word.startsWith(BY_KEY + "/")) {
            return new Policy(Kind.BY_KEY, word, EventKey.at(word.substring(BY_KEY.length())));
        }
        Kind kind = switch (word) {
            case "local" -> Kind.LOCAL;
            case "all" -> Kind.ALL;
            case "one" -> Kind.ONE;
            case "round-robin" -> Kind.ROUND_ROBIN;
            case "least-loaded" -> Kind.LEAST_LOADED;
            case "singleton" -> Kind.SINGLETON;
            case "leader" -> Kind.LEADER;
            default -> Kind.CUSTOM;
        };
        return new Policy(kind, word, null);
    }

    /** Whether it picks among instances, so that one can stand in for another. */
    public boolean picks() {
        return kind != Kind.LOCAL && kind != Kind.ALL && kind != Kind.LEADER;
    }

    public boolean watchesLoad() {
        return kind == Kind.LEAST_LOADED || kind == Kind.CUSTOM;
    }
}
