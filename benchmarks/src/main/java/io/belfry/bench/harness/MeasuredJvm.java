package io.belfry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.EvictingQueue;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A running {@link JvmMain}, as the process that started it sees it. For one thread. */
public final class MeasuredJvm implements AutoCloseable {
    private static final Duration ANSWER_DEADLINE = Duration.ofSeconds(90);
    private static final int EXIT_SECONDS = 60;
    private static final int KEPT_LINES = 40;

    private final String name;
    private final Process process;
    private final Writer commands;

    /** An empty answer stands for the end of the output. */
    private final BlockingQueue<Optional<List<Double>>> answers = new ArrayBlockingQueue<>(2);

    private final Queue<String> lastLines = EvictingQueue.create(KEPT_LINES);

    private MeasuredJvm(String name, Process process) {
        this.name = name;
        this.process = process;
        this.commands = process.outputWriter(UTF_8);
    }

    static MeasuredJvm attach(String name, Process process, Consumer<String> echo) {
        MeasuredJvm jvm = new MeasuredJvm(name, process);
        Thread reader = new Thread(() -> jvm.read(echo), name);
        reader.setDaemon(true);
        reader.start();
        return jvm;
    }

    /** Sends a command that takes no set time, and returns the numbers of its answer. */
    public List<Double> ask(Object... words) {
        return work(Duration.ZERO, words);
    }

    /** Sends a command that is meant to take so long. */
    public List<Double> work(Duration length, Object... words) {
        send(words);
        return answer(length);
    }

    /** Gives each its own command. Since they wait for each other, one that fails is noticed whichever it is. */
    public static void startTogether(List<MeasuredJvm> jvms, IntFunction<List<Object>> commands) {
        for (int i = 0; i < jvms.size(); i++) {
            jvms.get(i).send(commands.apply(i).toArray());
        }
        long end = System.nanoTime() + ANSWER_DEADLINE.toNanos();
        Waiting.until(() -> jvms.stream().noneMatch(jvm -> jvm.answers.isEmpty())
                || jvms.stream().anyMatch(MeasuredJvm::hasEnded)
                || System.nanoTime() - end > 0);
        for (MeasuredJvm jvm : jvms) {
            if (jvm.hasEnded()) {
                throw jvm.failure("failed");
            }
        }
        for (MeasuredJvm jvm : jvms) {
            if (jvm.answers.poll() == null) {
                throw jvm.failure("did not find the others in " + ANSWER_DEADLINE.toSeconds() + " seconds");
            }
        }
    }

    /** The bytes that its threads have allocated since the last call. */
    public double allocated() {
        return ask(JvmMain.ALLOCATED).get(0);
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

    private boolean hasEnded() {
        return answers.contains(Optional.empty());
    }

    private void send(Object... words) {
        try {
            commands.write(Command.line(words) + "\n");
            commands.flush();
        } catch (IOException e) {
            // The JVM has ended. Waiting for its answer reports that, with its last words.
            keep("It did not take the command: " + e);
        }
    }

    private List<Double> answer(Duration work) {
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
                int answer = line.indexOf(JvmMain.ANSWER);
                if (answer >= 0) {
                    answers.add(Optional.of(numbers(line.substring(answer + JvmMain.ANSWER.length()))));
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

    private static List<Double> numbers(String text) {
        return text.isEmpty()
                ? List.of()
                : Stream.of(text.split(" ", -1)).map(Double::valueOf).toList();
    }

    private synchronized void keep(String line) {
        lastLines.add(line);
    }

    private synchronized RunFailure failure(String what) {
        return new RunFailure("The JVM " + name + " " + what + ". Its last output:\n"
                + String.join("\n", lastLines).indent(2).stripTrailing());
    }
}
