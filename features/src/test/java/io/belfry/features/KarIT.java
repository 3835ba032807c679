package io.belfry.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.jar.JarInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Command;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the packaged KAR to the rules that no single bundle can keep. */
class KarIT {
    private static final Path KAR = Path.of(System.getProperty("belfry.kar"));

    private FileSystem kar;

    @BeforeEach
    void open() throws IOException {
        kar = FileSystems.newFileSystem(KAR);
    }

    @AfterEach
    void close() throws IOException {
        kar.close();
    }

    /** Karaf lets any login run a command that has no rule. */
    @Test
    void everyCommandHasAnAclRuleAndEveryRuleACommand() throws IOException, ClassNotFoundException {
        List<String> commands = new ArrayList<>(commandsOfTheBridge());
        // The guard's classes cannot be loaded without Jetty.
        for (String entry : bundleEntries("io/belfry/(?!.*/EventSourceGuard).*\\.class")) {
            String name = entry.replace(".class", "").replace('/', '.');
            Command command =
                    Class.forName(name, false, getClass().getClassLoader()).getAnnotation(Command.class);
            if (command != null) {
                commands.add(command.scope() + ":" + command.name());
            }
        }

        assertThat(commands)
                .contains("belfry:publish")
                .containsExactlyInAnyOrderElementsOf(aclRules().keySet());
    }

    @Test
    void aViewerCanOnlyLook() throws IOException {
        Map<String, String> rules = aclRules();
        rules.values().removeIf("admin"::equals);

        assertThat(rules)
                .containsOnlyKeys(
                        "belfry:members",
                        "belfry:subscriptions",
                        "belfry:stats",
                        "belfry:shards",
                        "belfry:topics",
                        "belfry:consumers",
                        "belfry:buckets",
                        "belfry:keys",
                        "belfry:health",
                        "belfry:versions",
                        "belfry:owners",
                        "belfry:mdsal",
                        "sdn:journal",
                        "sdn:switches");
    }

    @Test
    void everyNestedLibraryIsInTheNotices() throws IOException {
        String notices = Files.readString(kar.getPath("META-INF/THIRD-PARTY.md"));

        assertThat(bundleEntries(".*\\.jar"))
                .isNotEmpty()
                .map(entry -> entry.replaceAll(".*/|(-[0-9.]+)?\\.jar", ""))
                .allSatisfy(library -> assertThat(notices).contains("`" + library + "`"));
    }

    @Test
    void nothingInItIsOrNeedsOpenDaylight() throws IOException {
        assertThat(kar.getPath("repository/org/opendaylight")).doesNotExist();
        assertThat(Files.readString(ourFiles("-features.xml").get(0))).doesNotContain("odl-", "opendaylight");
    }

    @Test
    void deployingItInstallsNoFeature() throws IOException {
        // Read as Karaf does, which finds only a manifest that comes first.
        try (var in = new JarInputStream(Files.newInputStream(KAR))) {
            assertThat(in.getManifest().getMainAttributes().getValue("Karaf-Feature-Start"))
                    .isEqualTo("false");
        }
    }

    private Map<String, String> aclRules() throws IOException {
        String descriptor =
                new String(Files.readAllBytes(ourFiles("-features.xml").get(0)), UTF_8);
        Matcher config = Pattern.compile("<config name=\"org.apache.karaf.command.acl.(\\w+)\"[^>]*>([^<]*)")
                .matcher(descriptor);
        Map<String, String> rules = new TreeMap<>();
        while (config.find()) {
            var roles = new Properties();
            roles.load(new StringReader(config.group(2)));
            roles.forEach((name, role) -> rules.put(config.group(1) + ":" + name, role.toString()));
        }
        return rules;
    }

    private List<String> bundleEntries(String pattern) throws IOException {
        List<String> names = new ArrayList<>();
        for (Path bundle : ourFiles(".jar")) {
            try (var in = new JarInputStream(Files.newInputStream(bundle))) {
                for (var entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    if (entry.getName().matches(pattern)) {
                        names.add(entry.getName());
                    }
                }
            }
        }
        return names;
    }

    private List<Path> ourFiles(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(kar.getPath("repository/io/belfry"))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    /** They come in a KAR that only JDK 21 builds, but a scope's rules must all be in one file. */
    private static List<String> commandsOfTheBridge() throws IOException {
        Pattern command = Pattern.compile("@Command\\(\\s*scope = \"(.+?)\",\\s*name = \"(.+?)\"");
        List<String> commands = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("../connectors/mdsal/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                command.matcher(Files.readString(file))
                        .results()
                        .forEach(found -> commands.add(found.group(1) + ":" + found.group(2)));
            }
        }
        return commands;
    }
}
