package io.belfry.inputs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.belfry.events.EventsSettings;
import io.belfry.http.access.AccessKeys;
import io.belfry.impl.settings.Settings;
import io.belfry.node.DataSettings;
import io.belfry.push.PushSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;

/** A settings file, given to every bundle's parser. It is accepted if one of them takes it. */
public final class SettingsTarget implements FuzzTarget {
    /** Added to each secret. */
    private static final String SECRET = UUID.randomUUID().toString();

    private final Path folder = Scratch.folder();

    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                """
                cluster.name = east
                members = a=127.0.0.1:2550, b = [::1]:2560
                event.max.depth = 8
                insecure.network = false""",
                "folder = data\nfirst.voters = a, b\nsnapshot.log.bytes = 65536",
                "key.ops.secret = 0123456789abcdef\nkey.ops.rights = consume, publish\nservice.pid = io.belfry.http",
                "streams.max = 10\nbody.max.bytes = 1024",
                "allowed.endpoints = *.example, 192.0.2.0/24\nreply.timeout.millis = 500");
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        var file = new Properties();
        try {
            file.load(new ByteArrayInputStream(input));
        } catch (IllegalArgumentException e) {
            return false;
        }
        Map<String, String> values = new TreeMap<>();
        // The fuzzer names no file of this machine.
        file.stringPropertyNames()
                .forEach(key -> values.put(
                        key, key.endsWith(".file") ? folder.resolve("absent").toString() : file.getProperty(key)));
        values.replaceAll((key, value) -> key.endsWith(".secret") && value.length() >= 16 ? value + SECRET : value);
        List<Consumer<Map<String, String>>> parsers = List.of(
                SettingsTarget::checkMembers,
                all -> DataSettings.parse(all, folder),
                AccessKeys::parse,
                EventsSettings::parse,
                PushSettings::parse);
        boolean taken = false;
        for (var parser : parsers) {
            try {
                parser.accept(values);
                taken = true;
            } catch (IllegalArgumentException e) {
                Texts.refused(e);
                assertFalse(Pattern.compile(SECRET).matcher(e.getMessage()).find(), "it repeats no secret");
            }
        }
        return taken;
    }

    private static void checkMembers(Map<String, String> values) {
        var members = Settings.parse(values).members();
        List<String> written =
                members.stream().map(member -> member.name() + "=" + member).toList();
        assertEquals(
                members,
                Assertions.assertDoesNotThrow(() -> Settings.parse(Map.of("members", written)))
                        .members());
    }
}
