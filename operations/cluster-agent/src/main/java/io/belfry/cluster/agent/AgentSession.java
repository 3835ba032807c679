package io.belfry.cluster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.agent.AgentMessage.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: a login to Karaf's own realm, then commands in one console session, under Karaf's ACLs. */
final class AgentSession {
    private static final Logger LOG = LoggerFactory.getLogger(AgentSession.class);
    private static final int LOGIN_MILLIS = 10_000;
    private static final int LOGIN_BYTES = 8192;

    private final Socket socket;
    private final SessionFactory sessions;
    private final DataInputStream requests;
    private final OutputStream answers;
    private final PrintStream out;
    private final PrintStream err;

    AgentSession(Socket socket, SessionFactory sessions) throws IOException {
        this.socket = socket;
        this.sessions = sessions;
        requests = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        answers = socket.getOutputStream();
        out = new PrintStream(new PlainOutput(Kind.OUT, answers), true, UTF_8);
        err = new PrintStream(new PlainOutput(Kind.ERR, answers), true, UTF_8);
    }

    /** Returns by an exception when the tool hangs up. */
    void serve(boolean nodeHasStarted) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(LOGIN_MILLIS);
        String password = AgentMessage.read(requests, LOGIN_BYTES).text();
        String folder = AgentMessage.read(requests, LOGIN_BYTES).text();
        socket.setSoTimeout(0);
        if (!nodeHasStarted) {
            answer(Kind.FAILED, "It is starting or stopping.");
            return;
        }
        try {
            runCommands(authenticate(password), Path.of(folder));
        } catch (LoginException e) {
            answer(Kind.FAILED, "It refused the password of the user " + AgentMessage.USER + ".");
        }
    }

    private static Subject authenticate(String password) throws LoginException {
        var login = new LoginContext("karaf", new Subject(), callbacks -> {
            for (Callback callback : callbacks) {
                if (callback instanceof NameCallback name) {
                    name.setName(AgentMessage.USER);
                } else if (callback instanceof PasswordCallback secret) {
                    secret.setPassword(password.toCharArray());
                } else {
                    throw new UnsupportedCallbackException(callback);
                }
            }
        });
        login.login();
        return login.getSubject();
    }

    /** This thread keeps reading while a command runs, so that hanging up interrupts the command. */
    private void runCommands(Subject subject, Path folder) throws IOException {
        Session session = as(subject, () -> sessions.create(InputStream.nullInputStream(), out, err));
        ExecutorService worker = Executors.newSingleThreadExecutor(task -> new Thread(task, "belfry-agent-command"));
        var idle = new Semaphore(1);
        try {
            session.put(Subject.class.getName(), subject);
            session.currentDir(folder);
            as(subject, () -> defineAliases(session)).ifPresent(cause -> LOG.warn("No aliases are defined: {}", cause));
            answer(Kind.DONE, "");
            while (true) {
                String command =
                        AgentMessage.read(requests, AgentMessage.MAX_BYTES).text();
                idle.acquireUninterruptibly();
                worker.execute(() -> {
                    Optional<String> failure = as(subject, () -> execute(session, command));
                    idle.release();
                    try {
                        answer(failure.isEmpty() ? Kind.DONE : Kind.FAILED, failure.orElse(""));
                    } catch (IOException e) {
                        LOG.debug("The tool left before its command ended", e);
                    }
                });
            }
        } finally {
            worker.shutdownNow();
            session.close();
        }
    }

    private static Optional<String> defineAliases(Session session) {
        try {
            String aliases = Files.readString(Path.of(System.getProperty("karaf.etc"), "shell.init.script"));
            // Karaf's help ends in a pager, which needs a terminal.
            return execute(session, aliases + "\nhelp = { *:help $args }; null");
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }

    /** Returns why the command failed, if it did. */
    private static Optional<String> execute(Session session, String command) {
        try {
            Object result = session.execute(command);
            if (result != null) {
                session.getConsole().println(result);
            }
            return Optional.empty();
        } catch (Throwable e) {
            LOG.debug("A command failed", e);
            String message = e.getMessage() == null ? e.toString() : e.getMessage();
            return Optional.of(message.replaceAll("\\e\\[[0-9;]*m", ""));
        }
    }

    private static <T> T as(Subject subject, PrivilegedAction<T> action) {
        return Subject.doAs(subject, action);
    }

    private void answer(Kind kind, String text) throws IOException {
        out.flush();
        err.flush();
        AgentMessage.of(kind, text).send(answers);
    }
}
