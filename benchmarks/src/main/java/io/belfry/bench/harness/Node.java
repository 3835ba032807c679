package io.belfry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The program of a measured JVM. It answers each line of its standard input with a line of its standard output, and
 * ends when the input does, so it cannot outlive the process that started it. {@link Jvm} is the other end.
 */
public final class Node {
    /** Sets answers apart from what the JVM and the systems print. */
    static final String ANSWER = "@answer ";

    private static final int EVENTS_PER_CLOCK_READING = 256;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final List<Tally> listeners = new ArrayList<>();
    private Publisher publisher = event -> {
        throw new IllegalStateException("This JVM has no publisher.");
    };
    private BooleanSupplier leading = () -> false;
    private long published;

    private Node() {}

    public static void main(String[] args) throws IOException {
        Node node = new Node();
        // Commands have their own thread, so that the end of the input is seen while one is stuck.
        Executor commands = Executors.newSingleThreadExecutor(task -> new Thread(task, "bench-driver"));
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            in.lines().forEach(line -> commands.execute(() -> node.answer(line)));
        } finally {
            System.exit(0);
        }
    }

    private void answer(String line) {
        try {
            obey(line.split(" ", -1));
            System.out.println(ANSWER + (line.equals("leads") ? (leading.getAsBoolean() ? 1 : 0) : published));
        } catch (RunFailure e) {
            System.out.println(e.getMessage());
            System.exit(1);
        } catch (Throwable e) {
            e.printStackTrace(System.out);
            System.exit(1);
        }
    }

    private void obey(String[] words) throws ReflectiveOperationException, InterruptedException {
        switch (words[0]) {
            case "local" -> {
                Stream.generate(Tally::new).limit(Integer.parseInt(words[2])).forEach(listeners::add);
                publisher = make(words[1], LocalSystem.class).start(List.copyOf(listeners));
            }
            case "publisher" -> publisher = make(words[1], RemoteSystem.class).startPublisher(ports(words));
            case "subscriber" -> {
                listeners.add(new Tally());
                make(words[1], RemoteSystem.class).startSubscriber(ports(words), listeners.get(0));
            }
            case "member" -> {
                CommitSystem system = make(words[1], CommitSystem.class);
                List<Integer> ports =
                        Stream.of(words[3].split(",", -1)).map(Integer::valueOf).toList();
                var load = new CommitSystem.Load(Integer.parseInt(words[4]), Boolean.parseBoolean(words[5]));
                listeners.add(new Tally());
                publisher = system.start(
                        Integer.parseInt(words[2]), ports, Path.of(URI.create(words[6])), load, listeners.get(0));
                leading = system::leads;
            }
            case "leads" -> {}
            case "flood" -> flood(System.nanoTime() + Long.parseLong(words[1]));
            case "await" -> listeners.forEach(listener -> listener.await(Long.parseLong(words[1]), PATIENCE));
            default -> throw new IllegalArgumentException("Unknown command " + words[0]);
        }
    }

    private void flood(long end) throws InterruptedException {
        do {
            burst(publisher, published);
            published += EVENTS_PER_CLOCK_READING;
        } while (System.nanoTime() - end < 0);
    }

    private static void burst(Publisher to, long first) throws InterruptedException {
        for (int i = 0; i < EVENTS_PER_CLOCK_READING; i++) {
            to.publish(PortStats.numbered(first + i));
        }
    }

    private static Ports ports(String[] words) {
        return new Ports(Integer.parseInt(words[2]), Integer.parseInt(words[3]));
    }

    private static <T> T make(String className, Class<T> kind) throws ReflectiveOperationException {
        return Class.forName(className).asSubclass(kind).getConstructor().newInstance();
    }
}
