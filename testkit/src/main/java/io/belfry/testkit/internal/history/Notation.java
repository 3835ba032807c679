package io.belfry.testkit.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A fact as one line of text: its record's name and components, parted by tabs. */
final class Notation {
    private record Form(List<RecordComponent> components, Constructor<?> constructor) {}

    private static final Map<String, Form> FORMS =
            recordsOf(Fact.class).distinct().collect(toMap(Class::getSimpleName, Notation::formOf));

    private Notation() {}

    static String write(Fact fact) {
        String name = fact.getClass().getSimpleName();
        var line = new StringBuilder(name);
        try {
            for (RecordComponent component : requireNonNull(FORMS.get(name)).components) {
                line.append('\t').append(text(component.getAccessor().invoke(fact)));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
        return line.toString();
    }

    static Fact read(String line) {
        String[] fields = line.split("\t", -1);
        Form form = FORMS.get(fields[0]);
        if (form == null || form.components.size() != fields.length - 1) {
            throw new IllegalArgumentException("This is not a line of a history: " + line);
        }
        Object[] values = new Object[fields.length - 1];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(form.components.get(i).getType(), fields[i + 1]);
        }
        try {
            return (Fact) form.constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(line, e);
        }
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Notation::text).collect(joining(","));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> text(entry.getKey()) + "=" + entry.getValue())
                    .collect(joining(","));
        }
        return URLEncoder.encode(value.toString(), UTF_8);
    }

    private static Object value(Class<?> type, String text) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .filter(constant -> constant.toString().equals(text))
                    .findAny()
                    .orElseThrow();
        }
        return switch (type.getSimpleName()) {
            case "long" -> Long.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "boolean" -> Boolean.valueOf(text);
            case "List" -> items(text).map(Notation::word).toList();
            case "Map" ->
                new TreeMap<>(items(text)
                        .map(item -> item.split("=", 2))
                        .collect(toMap(pair -> word(pair[0]), pair -> Long.valueOf(pair[1]))));
            default -> URLDecoder.decode(text, UTF_8);
        };
    }

    /** Decodes and interns a name, since the same few recur in most lines. */
    private static String word(String text) {
        return URLDecoder.decode(text, UTF_8).intern();
    }

    private static Stream<String> items(String text) {
        return text.isEmpty() ? Stream.empty() : Stream.of(text.split(",", -1));
    }

    private static Stream<Class<?>> recordsOf(Class<?> family) {
        return family.isRecord()
                ? Stream.of(family)
                : Stream.of(family.getPermittedSubclasses()).flatMap(Notation::recordsOf);
    }

    private static Form formOf(Class<?> type) {
        return new Form(List.of(type.getRecordComponents()), type.getDeclaredConstructors()[0]);
    }
}
