package io.belfry.bench.harness;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line to a {@link JvmMain}: a verb and its arguments, which count from zero. */
public record Command(String verb, List<String> arguments) {
    static String line(Object... words) {
        return Stream.of(words).map(Command::word).collect(Collectors.joining(" "));
    }

    static Command parse(String line) {
        List<String> words = List.of(line.split(" ", -1));
        return new Command(words.get(0), words.subList(1, words.size()));
    }

    public String text(int index) {
        return arguments.get(index);
    }

    public long count(int index) {
        return Long.parseLong(text(index));
    }

    public int number(int index) {
        return Integer.parseInt(text(index));
    }

    public List<Integer> numbers(int index) {
        return Stream.of(text(index).split(",", -1)).map(Integer::valueOf).toList();
    }

    public Duration time(int index) {
        return Duration.parse(text(index));
    }

    public Path path(int index) {
        return Path.of(URI.create(text(index)));
    }

    public BenchPorts ports(int index) {
        return new BenchPorts(numbers(index).get(0), numbers(index).get(1));
    }

    /** Makes the system whose class is the first argument. */
    public <T> T system(Class<T> kind) throws ReflectiveOperationException {
        return Class.forName(text(0)).asSubclass(kind).getConstructor().newInstance();
    }

    public IllegalArgumentException unknown() {
        return new IllegalArgumentException("Unknown command " + verb);
    }

    private static String word(Object value) {
        if (value instanceof Class<?> type) {
            return type.getName();
        } else if (value instanceof Path path) {
            return path.toUri().toString();
        } else if (value instanceof BenchPorts ports) {
            return ports.publisher() + "," + ports.subscriber();
        } else if (value instanceof List<?> list) {
            return list.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return value.toString();
    }
}
