package io.belfry.inputs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The page of limits, and what the code has under the names that it gives. */
final class LimitsPage {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private static final Pattern ROW = Pattern.compile("\\| .+? \\| ([\\d,]+) ?(\\w*) \\| (?:.+ \\| )?`([\\w.]+)` \\|");
    private static final Pattern CONSTANT = Pattern.compile("(?m)(?:static final|^   ) (?:int|long|Duration) (\\w+) =");
    private static final Map<String, Long> UNITS = Map.of(
            "",
            1L,
            "KiB",
            1L << 10,
            "MiB",
            1L << 20,
            "GiB",
            1L << 30,
            "s",
            1000L,
            "minutes",
            60_000L,
            "hours",
            3_600_000L);
    private static final List<String> MODULES = List.of(
            "api-bundle",
            "model-bundle",
            "runtime",
            "dispatcher-bundle",
            "impl-bundle",
            "storage",
            "connectors/http",
            "connectors/http-events",
            "connectors/web",
            "connectors/push",
            "operations/shell",
            "operations/monitor");
    private static final List<String> SETTINGS =
            List.of("io.belfry.impl.osgi.SettingsDefinition", "io.belfry.events.osgi.EventsSettingsDefinition");

    /** A limit, in bytes, milliseconds or things. */
    record Row(String source, long figure, boolean refusesInput) {}

    private LimitsPage() {}

    static List<Row> rows() throws IOException {
        List<Row> rows = new ArrayList<>();
        boolean refusesInput = false;
        for (String line : Files.readAllLines(ROOT.resolve("docs/reference/limits.md"))) {
            if (line.startsWith("## ")) {
                refusesInput = line.equals("## Refused input");
            } else if (line.startsWith("| ") && !line.startsWith("| What |")) {
                Matcher cells = ROW.matcher(line);
                assertTrue(cells.matches(), line);
                rows.add(new Row(
                        cells.group(3),
                        Long.parseLong(cells.group(1).replace(",", "")) * UNITS.get(cells.group(2)),
                        refusesInput));
            }
        }
        return rows;
    }

    /** The classes that have each numeric constant, by {@code File.CONSTANT}. */
    static Map<String, List<String>> constants() throws IOException {
        Map<String, List<String>> constants = new TreeMap<>();
        for (Path file : sources("main")) {
            String type =
                    file.toString().replaceAll(".*/src/main/java/|\\.java$", "").replace('/', '.');
            CONSTANT.matcher(Files.readString(file))
                    .results()
                    .forEach(found -> constants
                            .computeIfAbsent(
                                    type.substring(type.lastIndexOf('.') + 1) + "." + found.group(1),
                                    name -> new ArrayList<>())
                            .add(type));
        }
        return constants;
    }

    /** The Java files of the product's modules, in {@code main} or {@code test}. */
    static List<Path> sources(String folder) throws IOException {
        Pattern source = Pattern.compile(".*/src/" + folder + "/java/.*\\.java");
        List<Path> sources = new ArrayList<>();
        for (String module : MODULES) {
            try (Stream<Path> files = Files.find(
                    ROOT.resolve(module),
                    16,
                    (file, kind) -> source.matcher(file.toString()).matches())) {
                files.forEach(sources::add);
            }
        }
        return sources;
    }

    /** A constant's value in each class that has it, or a setting's default. */
    static List<Long> valuesOf(String source, Map<String, List<String>> constants) throws ReflectiveOperationException {
        List<Object> values = new ArrayList<>();
        for (String type : constants.getOrDefault(source, List.of())) {
            for (Class<?> member : Class.forName(type).getNestMembers()) {
                for (Field field : member.getDeclaredFields()) {
                    if (source.endsWith("." + field.getName())) {
                        field.setAccessible(true);
                        values.add(field.get(null));
                    }
                }
            }
        }
        for (String definition : SETTINGS) {
            Stream.of(Class.forName(definition).getDeclaredMethods())
                    .filter(method -> method.getName().equals(source.replace('.', '_')))
                    .forEach(method -> values.add(method.getDefaultValue()));
        }
        return values.stream()
                .map(value -> value instanceof Duration time ? time.toMillis() : ((Number) value).longValue())
                .toList();
    }
}
