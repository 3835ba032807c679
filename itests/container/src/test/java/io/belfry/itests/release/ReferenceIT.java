package io.belfry.itests.release;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.itests.manual.ManualPage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.junit.jupiter.api.Test;

/** Holds the manual's lists of settings, commands and features to the bundles in the KAR. */
class ReferenceIT {
    private static final PackagedRelease RELEASE = PackagedRelease.BUILT;
    private static final String FEATURES =
            RELEASE.kar.text(RELEASE.kar.paths(".*/belfry-features-.*\\.xml").get(0));

    /** These come with the bridge, which only JDK 21 builds. */
    private static final String BRIDGE_PID = "io.belfry.mdsal";

    private static final String BRIDGE_COMMAND = "mdsal";

    @Test
    void everySettingOfEveryPidIsListedWithItsDefault() {
        ManualPage index = ManualPage.named("docs/reference/settings.md");
        Map<String, String> links = index.firstTable().stream()
                .collect(toMap(
                        row -> row.get(0).replace(".cfg", ""), row -> row.get(1).replaceAll(".*\\(|\\)", "")));
        Map<String, Map<String, String>> settings = settings();

        assertThat(links.keySet())
                .hasSameElementsAs(Stream.concat(settings.keySet().stream(), Stream.of(BRIDGE_PID))
                        .toList());
        settings.forEach((pid, defaults) -> {
            // The names of the bridge's rules are the user's, so no metatype has their keys.
            Map<String, String> listed = index.follow(links.get(pid)).firstTable().stream()
                    .filter(row -> !row.get(0).startsWith("rule."))
                    .collect(toMap(row -> row.get(0), row -> row.get(1)));
            assertThat(listed.keySet()).as(pid).hasSameElementsAs(defaults.keySet());
            defaults.values().removeIf(String::isEmpty);
            assertThat(listed).as(pid).containsAllEntriesOf(defaults);
        });
    }

    @Test
    void everyCommandIsListedWithItsRole() {
        Map<String, String> listed = new TreeMap<>();
        for (List<String> row : ManualPage.named("docs/reference/commands.md").firstTable()) {
            for (String name : row.get(0).replaceAll("\\[|belfry:|]\\(.*", "").split(", ", -1)) {
                listed.put(name, row.get(2));
            }
        }
        String rules = matches("acl\\.belfry\">([^<]*)", FEATURES).get(0).group(1);

        assertThat(listed)
                .isEqualTo(matches("(?m)^([a-z-]+) = (\\w+)$", rules).stream()
                        .collect(toMap(rule -> rule.group(1), rule -> rule.group(2))));
    }

    @Test
    void theManualUsesEveryOptionOfEveryCommandAndNoOther() throws ClassNotFoundException {
        Map<String, List<String>> real = optionsByCommand();
        Map<String, List<String>> used = new TreeMap<>();
        for (ManualPage page : ManualPage.all()) {
            // A command's line, with those that continue its synopsis.
            for (MatchResult use :
                    matches("(?<![.\\w])belfry:(?!s3)([a-z][a-z-]*[a-z])([^`\n]*(\n {8,}\\[.*)*)", page.text())) {
                used.computeIfAbsent(use.group(1), name -> new ArrayList<>())
                        .addAll(matches("[ \\[(](--[a-z-]+)", use.group(2)).stream()
                                .map(option -> option.group(1))
                                .toList());
            }
        }
        used.remove(BRIDGE_COMMAND);
        String commandsPage = ManualPage.named("docs/reference/commands.md").text();

        assertThat(real.keySet()).contains("publish").containsAll(used.keySet());
        assertThat(real).allSatisfy((name, options) -> {
            List<String> shown = used.getOrDefault(name, List.of());
            assertThat(shown).as("The options shown with %s", name).isSubsetOf(options);
            assertThat(options)
                    .as("The options of %s", name)
                    .allMatch(option -> shown.contains(option) || commandsPage.contains("`" + option));
        });
    }

    @Test
    void everyFeatureIsListed() {
        ManualPage table = ManualPage.named("docs/how-to/install.md").follow("#features");

        assertThat(table.firstTable())
                .flatMap(row -> List.of(row.get(0).split(", ")))
                .filteredOn(name -> !name.equals("belfry-mdsal"))
                .hasSameElementsAs(matches("<feature name=\"([^\"]+)\"(?![^>]*hidden)", FEATURES).stream()
                        .map(feature -> feature.group(1))
                        .toList());
    }

    /** By PID, each key of the metatype with its default, or with nothing. */
    private static Map<String, Map<String, String>> settings() {
        List<Archive> bundles = new ArrayList<>(RELEASE.bundles);
        Path bridge = PackagedRelease.built("connectors/mdsal", "belfry-mdsal-%s.jar");
        if (Files.exists(bridge)) {
            bundles.add(Archive.zip(bridge));
        }
        Map<String, Map<String, String>> settings = new TreeMap<>();
        for (Archive bundle : bundles) {
            for (String path : bundle.paths("OSGI-INF/metatype/.*\\.xml")) {
                String xml = bundle.text(path);
                settings.put(
                        matches("<Designate pid=\"(.*?)\"", xml).get(0).group(1),
                        matches("<AD id=\"(.*?)\"(?:.* default=\"(.*?)\")?", xml).stream()
                                .collect(toMap(key -> key.group(1), key -> Objects.toString(key.group(2), ""))));
            }
        }
        return settings;
    }

    private static Map<String, List<String>> optionsByCommand() throws ClassNotFoundException {
        Map<String, List<String>> options = new TreeMap<>();
        for (Archive bundle : RELEASE.bundles) {
            for (String path : bundle.paths("io/belfry/.*Command\\.class")) {
                Class<?> type = Class.forName(
                        path.replace(".class", "").replace('/', '.'), false, ReferenceIT.class.getClassLoader());
                Command command = type.getAnnotation(Command.class);
                if (command != null && command.scope().equals("belfry")) {
                    options.put(command.name(), optionsOf(type));
                }
            }
        }
        return options;
    }

    private static List<String> optionsOf(Class<?> command) {
        return Stream.<Class<?>>iterate(command, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .map(field -> field.getAnnotation(Option.class))
                .filter(Objects::nonNull)
                .map(Option::name)
                .toList();
    }

    private static List<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
