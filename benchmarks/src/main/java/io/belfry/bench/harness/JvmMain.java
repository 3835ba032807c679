package io.belfry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The program of a measured JVM, whose argument is the class of its {@link Role}. It answers each line of its standard
 * input with a line of its standard output, and ends when the input does, so it cannot outlive the process that started
 * it. {@link MeasuredJvm} is the other end.
 */
public final class JvmMain {
    /** Sets answers apart from what the JVM and the systems print. */
    static final String ANSWER = "@answer ";

    static final String ALLOCATED = "allocated";
    public static final String SHARED_FOLDER = "bench.shared";

    private static final Allocations ALLOCATIONS = new Allocations();

    private JvmMain() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Role role =
                Class.forName(args[0]).asSubclass(Role.class).getConstructor().newInstance();
        // Commands have their own thread, so that the end of the input is seen while one is stuck.
        Executor commands = Executors.newSingleThreadExecutor(task -> new Thread(task, "bench-driver"));
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            in.lines().forEach(line -> commands.execute(() -> orEnd(() -> answer(role, Command.parse(line)))));
        } finally {
            System.exit(0);
        }
    }

    /** A folder that both JVMs of a pair have. */
    public static Path sharedFolder() {
        return Path.of(requireNonNull(System.getProperty(SHARED_FOLDER)));
    }

    /** Runs a system's loop on a thread of its own. If it fails, so does the run. */
    public static void inBackground(String name, Callable<?> loop) {
        new Thread(() -> orEnd(loop), name).start();
    }

    private static List<Number> answer(Role role, Command command) throws Exception {
        List<Number> numbers =
                command.verb().equals(ALLOCATED) ? List.of(ALLOCATIONS.sinceLastAsked()) : role.obey(command);
        System.out.println(ANSWER + Command.line(numbers.toArray()));
        return numbers;
    }

    private static void orEnd(Callable<?> work) {
        try {
            work.call();
        } catch (RunFailure e) {
            System.out.println(e.getMessage());
            System.exit(1);
        } catch (Throwable e) {
            e.printStackTrace(System.out);
            System.exit(1);
        }
    }
}
