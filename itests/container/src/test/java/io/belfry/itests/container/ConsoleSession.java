package io.belfry.itests.container;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.osgi.framework.BundleContext;

/** The container's console, for a user with some roles. Each command has a session of its own. */
final class ConsoleSession {
    private final BundleContext context;
    private final Subject user = new Subject();

    ConsoleSession(BundleContext context, String... roles) {
        this.context = context;
        Stream.of(roles).map(RolePrincipal::new).forEach(user.getPrincipals()::add);
    }

    /** Returns what the command printed. */
    @SuppressWarnings("removal") // The successor of doAs needs Java 18.
    String run(String command) throws Exception {
        var printed = new ByteArrayOutputStream();
        PrivilegedExceptionAction<Object> execution = () -> {
            try (Session session = open(printed)) {
                return session.execute(command);
            }
        };
        try {
            Subject.doAs(user, execution);
        } catch (PrivilegedActionException e) {
            throw e.getException();
        }
        return printed.toString(StandardCharsets.UTF_8).strip();
    }

    /** Returns what each command printed, with its error. They share a session, since opening one is slow. */
    @SuppressWarnings("removal")
    List<String> tryEach(List<String> commands) {
        var printed = new ByteArrayOutputStream();
        PrivilegedAction<List<String>> execution = () -> {
            try (Session session = open(printed)) {
                return commands.stream()
                        .map(command -> {
                            printed.reset();
                            try {
                                return Objects.toString(session.execute(command), "")
                                        + printed.toString(StandardCharsets.UTF_8);
                            } catch (Exception e) {
                                return e.getMessage() + printed.toString(StandardCharsets.UTF_8);
                            }
                        })
                        .toList();
            }
        };
        return Subject.doAs(user, execution);
    }

    /** The commands that its console offers, and completes. */
    @SuppressWarnings("removal")
    Set<String> commands() throws Exception {
        PrivilegedAction<Set<String>> listing = () -> {
            try (Session session = open(new ByteArrayOutputStream())) {
                return session.getRegistry().getCommands().stream()
                        .map(command -> command.getScope() + ":" + command.getName())
                        .collect(Collectors.toSet());
            }
        };
        // Karaf remembers by thread what it has offered.
        var task = new FutureTask<>(() -> Subject.doAs(user, listing));
        new Thread(task).start();
        return task.get();
    }

    /** Waits until these commands answer, which is a moment after their bundle or its services have come. */
    void awaitCommands(String scope, String... names) throws Exception {
        for (String name : names) {
            Eventually.holds(() -> run(scope + ":" + name + " --help"));
        }
    }

    private Session open(ByteArrayOutputStream printed) {
        var reference = context.getServiceReference(SessionFactory.class);
        if (reference == null) {
            throw new AssertionError("There is no console.");
        }
        var out = new PrintStream(printed, true, StandardCharsets.UTF_8);
        return context.getService(reference).create(InputStream.nullInputStream(), out, out);
    }
}
