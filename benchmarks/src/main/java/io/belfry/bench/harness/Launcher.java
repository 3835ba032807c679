package io.belfry.bench.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Starts the JVMs of one run, with the same Java, class path and heap as those of every other run.
 *
 * @param options further JVM options, in which {@code {jvm}} stands for the JVM's name
 * @param echo takes the lines that the JVMs print
 */
public record Launcher(String run, List<String> options, Consumer<String> echo) {
    public static final List<String> HEAP = List.of("-Xms512m", "-Xmx512m");

    public Jvm launch(String role) {
        String name = run + "." + role;
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        command.add("-Dorg.slf4j.simpleLogger.log.org.apache.ratis=off");
        options.forEach(option -> command.add(option.replace("{jvm}", name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Node.class.getName()));
        try {
            return Jvm.attach(
                    name, new ProcessBuilder(command).redirectErrorStream(true).start(), echo);
        } catch (IOException e) {
            throw new RunFailure("The JVM " + name + " did not start: " + e.getMessage(), e);
        }
    }
}
