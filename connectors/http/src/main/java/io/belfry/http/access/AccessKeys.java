package io.belfry.http.access;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.SettingsFile;
import io.belfry.model.internal.Words;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The configured keys and proxies, all checked. Safe for any thread. */
public final class AccessKeys {
    public static final String PID = "io.belfry.http";

    /** Lets nothing in. */
    public static final AccessKeys NONE = new AccessKeys(Map.of(), Proxies.LOOPBACK);

    private static final int MIN_SECRET = 16;
    private static final int MAX_SECRET_FILE_BYTES = 64 << 10;
    private static final Pattern SETTING =
            Pattern.compile("key\\.([A-Za-z0-9_-]{1,128})\\.(secret|secret\\.file|rights)");

    private final Map<String, AccessKey> keys;

    private final Proxies proxies;

    private AccessKeys(Map<String, AccessKey> keys, Proxies proxies) {
        this.proxies = proxies;
        this.keys = keys;
    }

    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting, and no value, since any may be a misplaced secret
     */
    public static AccessKeys parse(Map<String, ?> properties) {
        List<String> errors = new ArrayList<>();
        Map<String, Map<String, String>> byId = new TreeMap<>();
        Proxies proxies = Proxies.LOOPBACK;
        Map<String, ?> written = SettingsFile.read(properties);
        for (String name : SettingsFile.keys(written)) {
            Matcher setting = SETTING.matcher(name);
            String text = Objects.toString(written.get(name), "").strip();
            if (name.equals(Proxies.SETTING)) {
                try {
                    proxies = Proxies.parse(text);
                } catch (IllegalArgumentException e) {
                    errors.add(String.valueOf(e.getMessage()));
                }
            } else if (!setting.matches()) {
                errors.add("There is no setting " + withoutSecret(name)
                        + "; the settings are proxies, key.ID.secret, key.ID.secret.file and key.ID.rights, with an"
                        + " ID of letters, digits, - and _.");
            } else if (!text.isEmpty()) {
                byId.computeIfAbsent(setting.group(1), id -> new HashMap<>()).put(setting.group(2), text);
            }
        }
        Map<String, AccessKey> keys = new HashMap<>();
        byId.forEach((id, parts) -> keys.put(
                id, new AccessKey(id, secret("key." + id, parts, errors), rights("key." + id, parts, errors))));
        if (!errors.isEmpty()) {
            throw new IllegalArgumentException(String.join(" ", errors));
        }
        return new AccessKeys(keys, proxies);
    }

    Proxies proxies() {
        return proxies;
    }

    AccessKey find(String id) {
        AccessKey key = keys.get(id);
        if (key == null) {
            throw new AwsFault(
                    AwsError.UNKNOWN_KEY,
                    keys.isEmpty()
                            ? "This node has no access key. Add one to etc/" + PID
                                    + ".cfg, or see in the log why that was refused."
                            : "This node has no access key with that id.");
        }
        return key;
    }

    /** Shortens an unknown setting's name for an error message, since a secret on a line of its own is parsed as a name. */
    private static String withoutSecret(String name) {
        return AwsFault.quote(
                name.startsWith("key") || name.length() < MIN_SECRET ? name : name.substring(0, 4) + "...");
    }

    private static String secret(String key, Map<String, String> parts, List<String> errors) {
        String file = parts.get("secret.file");
        String secret = parts.getOrDefault("secret", "");
        if (secret.isEmpty() == (file == null)) {
            errors.add("Give one of " + key + ".secret and " + key + ".secret.file.");
            return secret;
        }
        if (secret.matches("(?s).*\\s#\\s.*")) {
            errors.add(key
                    + ".secret seems to end in a comment, which would be part of it. Give the comment a line of its own, or use "
                    + key + ".secret.file.");
        }
        try {
            // A device or a pipe may never end.
            if (file != null
                    && (Files.size(Path.of(file)) > MAX_SECRET_FILE_BYTES || !Files.isRegularFile(Path.of(file)))) {
                errors.add(key + ".secret.file must be a regular file of at most " + MAX_SECRET_FILE_BYTES + " bytes.");
                return secret;
            }
            secret = file == null
                    ? secret
                    : Files.readString(Path.of(file))
                            .replaceFirst("^\uFEFF", "")
                            .strip();
        } catch (CharacterCodingException e) {
            errors.add(key + ".secret.file is not in UTF-8. Save it so.");
            return secret;
        } catch (IOException | InvalidPathException e) {
            errors.add(key + ".secret.file cannot be read (" + e.getClass().getSimpleName() + ").");
            return secret;
        }
        if (secret.length() < MIN_SECRET) {
            errors.add("The secret of " + key + " must have at least " + MIN_SECRET + " characters.");
        }
        return secret;
    }

    private static Set<Right> rights(String key, Map<String, String> parts, List<String> errors) {
        Set<String> words = Set.copyOf(List.of(
                parts.getOrDefault("rights", "").toLowerCase(Locale.ROOT).split("[,\\s]+", 0)));
        Set<Right> rights = EnumSet.allOf(Right.class);
        rights.removeIf(right -> !words.contains(Words.of(right)));
        if (rights.isEmpty() || rights.size() < words.size()) {
            errors.add(key + ".rights must be one or more of consume, publish and administer, parted by commas.");
        }
        return rights;
    }
}
