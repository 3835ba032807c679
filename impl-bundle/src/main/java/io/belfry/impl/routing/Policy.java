package io.belfry.impl.routing;

import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventKey;
import org.jspecify.annotations.Nullable;

/**
 * A policy as routing applies it.
 *
 * @param key where the key is, for {@link Kind#BY_KEY} and {@link Kind#OWNER}
 */
public record Policy(Kind kind, String word, @Nullable EventKey key) {
    private static final String BY_KEY = "by-key:";
    private static final String OWNER = "owner:";

    /** The one key of an exclusive group. The holder of its lease claims it, with the fencing token as the stamp. */
    public static final String LEASE_KEY = "";

    public enum Kind {
        LOCAL,
        ALL,
        ONE,
        ROUND_ROBIN,
        LEAST_LOADED,
        BY_KEY,
        OWNER,
        SINGLETON,
        EXCLUSIVE,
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
        if (word.startsWith(OWNER + "/")) {
            return new Policy(Kind.OWNER, word, EventKey.at(data ? "/key" : word.substring(OWNER.length())));
        }
        Kind kind = switch (word) {
            case "local" -> Kind.LOCAL;
            case "all" -> Kind.ALL;
            case "one" -> Kind.ONE;
            case "round-robin" -> Kind.ROUND_ROBIN;
            case "least-loaded" -> Kind.LEAST_LOADED;
            case "singleton" -> Kind.SINGLETON;
            case "exclusive" -> Kind.EXCLUSIVE;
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

    /** Whether each event has one owner, which changes only by a handover. */
    public boolean hasOwners() {
        return kind == Kind.BY_KEY || kind == Kind.SINGLETON || followsClaims();
    }

    public boolean followsClaims() {
        return kind == Kind.OWNER || kind == Kind.EXCLUSIVE;
    }

    /** The key that an event's owner must have claimed, or null if the event has none. */
    public @Nullable String claimKey(BrokerEvent event) {
        return key == null ? LEASE_KEY : key.text(event);
    }
}
