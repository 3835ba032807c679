package io.belfry.bench.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Starts the JVMs of one run, with the same Java, class path and heap as those of every other run. Closing it, from any
 * thread, ends them and removes their files.
 */
public final class Launcher implements AutoCloseable {
    /** Untouched, its pages would fault for seconds, which slows most whoever allocates most. */
    public static final List<String> HEAP = List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

    private final String run;
    private final List<String> wrapper;
    private final List<String> options;
    private final Consumer<String> echo;
    private final Deque<Runnable> endings = new ArrayDeque<>();
    private boolean closed;

    /**
     * Makes one.
     *
     * @param wrapper the command that runs each JVM, if any
     * @param options further JVM options, in which {@code {jvm}} stands for the JVM's name
     * @param echo takes the lines that the JVMs print
     */
    public Launcher(String run, List<String> wrapper, List<String> options, Consumer<String> echo) {
        this.run = run;
        this.wrapper = wrapper;
        this.options = options;
        this.echo = echo;
    }

    /** Starts a JVM, with any options that its role needs. */
    public synchronized MeasuredJvm launch(String part, Class<? extends Role> role, String... needs) {
        checkOpen();
        String name = run + "." + part;
        List<String> command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        command.add("-Dorg.slf4j.simpleLogger.log.org.apache.ratis=off");
        command.addAll(List.of(needs));
        options.forEach(option -> command.add(option.replace("{jvm}", name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), JvmMain.class.getName(), role.getName()));
        try {
            MeasuredJvm jvm = MeasuredJvm.attach(
                    name, new ProcessBuilder(command).redirectErrorStream(true).start(), echo);
            atEnd(jvm::close);
            return jvm;
        } catch (IOException e) {
            throw new RunFailure("The JVM " + name + " did not start: " + e.getMessage(), e);
        }
    }

    /** Makes a temporary folder, which outlasts what is launched after it. */
    public synchronized Path folder() {
        checkOpen();
        RunFolder scratch = RunFolder.make();
        atEnd(scratch::close);
        return scratch.folder();
    }

    /** Has something done at the close, before all that was asked for earlier. */
    public synchronized void atEnd(Runnable ending) {
        checkOpen();
        endings.push(ending);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (!endings.isEmpty()) {
            try {
                endings.pop().run();
            } finally {
                close();
            }
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new RunFailure("The run " + run + " was stopped.");
        }
    }
}
