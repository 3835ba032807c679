package io.belfry.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.model.internal.Json;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.shell.queue.ConsoleQueues;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.felix.gogo.runtime.threadio.ThreadIOImpl;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.impl.action.command.ManagerImpl;
import org.apache.karaf.shell.impl.console.JLineTerminal;
import org.apache.karaf.shell.impl.console.SessionFactoryImpl;
import org.apache.karaf.shell.support.CommandException;
import org.jline.terminal.impl.LineDisciplineTerminal;

/** Karaf's own shell outside a container, so that commands get their arguments as they do in one. */
public final class TestConsole implements AutoCloseable {
    /** What a command printed on its output and its error stream. */
    public record Printed(String out, String err) {}

    private final ThreadIOImpl streams = new ThreadIOImpl();
    private final SessionFactoryImpl shell;
    private final Path folder;

    public TestConsole(Path folder) {
        this.folder = folder;
        streams.start();
        shell = new SessionFactoryImpl(streams);
    }

    /** Adds commands, and the services that they refer to. */
    public TestConsole with(List<Class<?>> commands, Object... services) {
        Stream.of(services).forEach(shell::register);
        // Every command refers to these, also one that does not use them.
        var idle = new ConsoleSubscriptions(null);
        Stream.of(idle, new ConsoleData(idle), new ConsoleQueues())
                .filter(service -> !shell.hasService(service.getClass()))
                .forEach(shell::register);
        commands.forEach(new ManagerImpl(shell, shell)::register);
        return this;
    }

    /** Runs a command in a login of its own, and returns its output. */
    public String run(String command) throws Exception {
        return capture(command).out().strip();
    }

    @SuppressWarnings("unchecked")
    public List<Map<String, Object>> rows(String command) throws Exception {
        return (List<Map<String, Object>>) Json.parse(run(command));
    }

    public void assertFails(String command, String... words) {
        assertThatThrownBy(() -> run(command))
                .isInstanceOf(CommandException.class)
                .message()
                .contains(words)
                .doesNotContain("Exception", "\n");
    }

    public Printed capture(String command) throws Exception {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        try (Session session =
                shell.create(InputStream.nullInputStream(), new PrintStream(out), new PrintStream(err))) {
            session.currentDir(folder);
            assertThat(session.execute(command)).isNull();
        }
        return new Printed(out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Runs a command at a terminal of some type on which the keys have been pressed, and returns the screen. */
    public String atTerminal(String type, String command, String keys) throws Exception {
        var screen = new ByteArrayOutputStream();
        var out = new PrintStream(screen, true, StandardCharsets.UTF_8);
        System.setProperty("karaf.etc", folder.toString());
        System.setProperty("karaf.history", folder.resolve("history").toString());
        try (var terminal = new LineDisciplineTerminal("test", type, screen, StandardCharsets.UTF_8)) {
            terminal.processInputBytes(keys.getBytes(StandardCharsets.UTF_8));
            Session session = shell.create(terminal.input(), out, out, new JLineTerminal(terminal), "UTF-8", null);
            assertThat(session.execute(command)).isNull();
        }
        return screen.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        shell.stop();
        streams.stop();
    }
}
