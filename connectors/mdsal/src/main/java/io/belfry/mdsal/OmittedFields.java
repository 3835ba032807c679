package io.belfry.mdsal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that stay out of a rule's events, by their names without a module.
 *
 * @param omitted further names, beside those that look like a secret's
 * @param kept names that look like a secret's, and are wanted
 */
record OmittedFields(Set<String> omitted, Set<String> kept) {
    private static final Pattern SECRET = Pattern.compile(
            "(?i).*(pass[-_]?(word|wd|phrase)|secret|(private|symmetric|shared|auth|authentication|priv|api|md5|access|master|session|encrypt|encryption)[-_]?key|key[-_]?string|keystore[-_]?file|pair-value).*|(.*[-_])?(psk|token|salt)");

    /** Returns a copy of an object of RFC 7951 without them, at any depth. */
    Map<String, @Nullable Object> removeFrom(Map<?, ?> object) {
        Map<String, @Nullable Object> rest = new LinkedHashMap<>();
        object.forEach((member, value) -> {
            if (!covers(member.toString())) {
                rest.put(member.toString(), without(value));
            }
        });
        return rest;
    }

    boolean covers(String member) {
        String name = member.substring(member.indexOf(':') + 1);
        return omitted.contains(name)
                || (!kept.contains(name) && SECRET.matcher(name).matches());
    }

    private @Nullable Object without(@Nullable Object value) {
        return switch (value) {
            case Map<?, ?> object -> removeFrom(object);
            case List<?> items -> items.stream().map(this::without).toList();
            case null, default -> value;
        };
    }
}
