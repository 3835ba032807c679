package io.belfry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A running {@link Node}, as the process that started it sees it. For one thread. */
public final class Jvm implements AutoCloseable {
    private static final Duration ANSWER_DEADLINE = Duration.ofSeconds(90);
    private static final int EXIT_SECONDS = 20;
    private static final int KEPT_LINES = 40;

    private final String name;
    private final Process process;
    private final Writer commands;

    /** An empty answer stands for the end of the output. */
    private final BlockingQueue<Optional<Long>> answers = new ArrayBlockingQueue<>(2);

    private final Deque<String> lastLines = new ArrayDeque<>();

    private Jvm(String name, Process process) {
        this.name = name;
        this.process = process;
        this.commands = process.outputWriter(UTF_8);
    }

    static Jvm attach(String name, Process process, Consumer<String> echo) {
        Jvm jvm = new Jvm(name, process);
        Thread reader = new Thread(() -> jvm.read(echo), name);
        reader.setDaemon(true);
        reader.start();
        return jvm;
    }

    public void startLocal(Class<? extends LocalSystem> system, int listeners) {
        send("local " + system.getName() + " " + listeners);
        answer(Duration.ZERO);
    }

    public static void startPair(Class<? extends RemoteSystem> system, Jvm publisher, Jvm subscriber) {
        Ports ports = Ports.free();
        String arguments = system.getName() + " " + ports.publisher() + " " + ports.subscriber();
        publisher.send("publisher " + arguments);
        subscriber.send("subscriber " + arguments);
        // One end waits for the other, so an end that fails must be noticed whichever it is.
        long end = System.nanoTime() + ANSWER_DEADLINE.toNanos();
        Waiting.until(
                () -> !publisher.answers.isEmpty() || !subscriber.process.isAlive() || System.nanoTime() - end > 0);
        if (!subscriber.process.isAlive()) {
            subscriber.answer(Duration.ZERO);
        }
        if (publisher.answers.isEmpty()) {
            throw publisher.failure("did not find the subscriber in " + ANSWER_DEADLINE.toSeconds() + " seconds");
        }
        publisher.answer(Duration.ZERO);
        subscriber.answer(Duration.ZERO);
    }

    /** Starts the members of a replicated store, each with a folder of its own. */
    public static void startMembers(
            Class<? extends CommitSystem> system, CommitSystem.Load load, Path folder, List<Jvm> members) {
        String ports =
                Ports.freeBases(members.size()).stream().map(String::valueOf).collect(Collectors.joining(","));
        for (int member = 0; member < members.size(); member++) {
            members.get(member)
                    .send("member " + system.getName() + " " + member + " " + ports + " " + load.inFlight() + " "
                            + load.crowded() + " "
                            + folder.resolve("node-" + member).toUri());
        }
        members.forEach(member -> member.answer(Duration.ZERO));
    }

    /** Whether it is the member that leads. */
    public boolean leads() {
        send("leads");
        return answer(Duration.ZERO) == 1;
    }

    /** Publishes as fast as the system takes events, and returns how many this JVM has published since it began. */
    public long flood(Duration length) {
        send("flood " + length.toNanos());
        return answer(length);
    }

    /** Returns once each listener here has had so many events since it began, in order. */
    public void awaitHeard(long total) {
        send("await " + total);
        answer(Duration.ZERO);
    }

    /** Lets the JVM run its shutdown hooks, which is when a profiler writes its file, and returns once it is gone. */
    @Override
    public void close() {
        try {
            commands.close();
            process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
        } catch (IOException e) {
            keep("Its input was closed already: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly().onExit().join();
    }

    private void send(String command) {
        try {
            commands.write(command + "\n");
            commands.flush();
        } catch (IOException e) {
            // The JVM has ended. Waiting for its answer reports that, with its last words.
            keep("It did not take the command: " + e);
        }
    }

    private long answer(Duration work) {
        Duration deadline = ANSWER_DEADLINE.plus(work);
        try {
            return Optional.ofNullable(answers.poll(deadline.toNanos(), TimeUnit.NANOSECONDS))
                    .orElseThrow(() -> failure("did not answer in " + deadline.toSeconds() + " seconds"))
                    .orElseThrow(() -> failure("failed"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure("Interrupted while waiting for " + name + ".", e);
        }
    }

    private void read(Consumer<String> echo) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                int answer = line.indexOf(Node.ANSWER);
                if (answer >= 0) {
                    answers.add(Optional.of(Long.parseLong(line.substring(answer + Node.ANSWER.length()))));
                } else {
                    keep(line);
                    echo.accept(name + ": " + line);
                }
            }
        } catch (IOException e) {
            keep("Its output broke off: " + e);
        } finally {
            answers.add(Optional.empty());
        }
    }

    private synchronized void keep(String line) {
        if (lastLines.size() == KEPT_LINES) {
            lastLines.removeFirst();
        }
        lastLines.addLast(line);
    }

    private synchronized RunFailure failure(String what) {
        return new RunFailure("The JVM " + name + " " + what + ". Its last output:\n"
                + String.join("\n", lastLines).indent(2).stripTrailing());
    }
}
