package io.belfry.cluster.agent;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.startlevel.FrameworkStartLevel;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts the tool's logins on a port of its own. */
@Component(service = {})
public final class Agent {
    /** The system property with the address, which is loopback unless the node has a network namespace of its own. */
    public static final String HOST = "belfry.agent.host";

    /** The system property with the port. */
    public static final String PORT = "belfry.agent.port";

    /** The system property with the id of a process that the node must not outlive, however that one ends. */
    public static final String OWNER = "belfry.agent.owner";

    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int MAX_LOGINS = 64;

    private final BundleContext context;
    private final SessionFactory sessions;
    private final ServerSocket server;
    private final Set<Socket> logins = ConcurrentHashMap.newKeySet();

    /** Opens the port. */
    @Activate
    public Agent(BundleContext context, @Reference SessionFactory sessions) throws IOException {
        this.context = context;
        this.sessions = sessions;
        String owner = context.getProperty(OWNER);
        if (owner != null) {
            haltAfter(Long.parseLong(owner));
        }
        server = new ServerSocket(
                Integer.parseInt(context.getProperty(PORT)),
                MAX_LOGINS,
                InetAddress.getByName(context.getProperty(HOST)));
        new Thread(this::accept, "belfry-agent").start();
    }

    @Deactivate
    void close() throws IOException {
        server.close();
        for (Socket login : logins) {
            login.close();
        }
    }

    private static void haltAfter(long owner) {
        Runnable halt = () -> Runtime.getRuntime().halt(1);
        ProcessHandle.of(owner)
                .ifPresentOrElse(
                        process -> {
                            var unused = process.onExit().thenRun(halt);
                        },
                        halt);
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket socket = server.accept();
                logins.add(socket);
                if (logins.size() > MAX_LOGINS) {
                    refuse(socket, "It has " + MAX_LOGINS + " logins already. End one of them.");
                } else {
                    new Thread(() -> serve(socket), "belfry-agent-login").start();
                }
            } catch (IOException e) {
                LOG.debug("No login was accepted", e);
            }
        }
    }

    private void refuse(Socket socket, String reason) throws IOException {
        logins.remove(socket);
        try (socket) {
            AgentMessage.of(AgentMessage.Kind.FAILED, reason).send(socket.getOutputStream());
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            new AgentSession(socket, sessions).serve(hasStarted());
        } catch (IOException e) {
            LOG.debug("A login ended", e);
        } finally {
            logins.remove(socket);
        }
    }

    /** Applications share this bundle's start level, and their commands should be there for the first login. */
    private boolean hasStarted() {
        return context.getBundle(Constants.SYSTEM_BUNDLE_ID)
                        .adapt(FrameworkStartLevel.class)
                        .getStartLevel()
                > context.getBundle().adapt(BundleStartLevel.class).getStartLevel();
    }
}
