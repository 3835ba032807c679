package io.belfry.cluster;

import io.belfry.cluster.agent.AgentMessage;
import io.belfry.cluster.agent.AgentMessage.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;

/** One login to a node's console. For one thread. Closing it interrupts a command that still runs. */
public final class NodeConsole implements AutoCloseable {
    private final String node;
    private final Socket socket;
    private final DataInputStream answers;

    private NodeConsole(String node, Socket socket) throws IOException {
        this.node = node;
        this.socket = socket;
        answers = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /**
     * Logs in.
     *
     * @param silence how long a command may say nothing; zero for no limit
     */
    static NodeConsole open(String node, InetSocketAddress agent, String password, Duration login, Duration silence) {
        var socket = new Socket();
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) login.toMillis());
            socket.connect(agent, (int) login.toMillis());
            var console = new NodeConsole(node, socket);
            AgentMessage.of(Kind.PASSWORD, password).send(socket.getOutputStream());
            AgentMessage.of(Kind.FOLDER, Path.of("").toAbsolutePath().toString())
                    .send(socket.getOutputStream());
            AgentMessage answer = AgentMessage.read(console.answers, AgentMessage.MAX_BYTES);
            if (answer.kind() != Kind.DONE) {
                throw new IOException(answer.text());
            }
            socket.setSoTimeout((int) silence.toMillis());
            return console;
        } catch (IOException e) {
            close(socket);
            throw new ClusterException(
                    node + " runs, but does not answer on port " + agent.getPort() + ": " + e.getMessage(), e);
        }
    }

    /** Quotes text so that Karaf's shell takes it as one argument, unchanged. */
    public static String quote(Object text) {
        return "'" + text.toString().replace("'", "'\"'\"'") + "'";
    }

    /**
     * Runs one command, passing its output on as it comes.
     *
     * @throws ClusterException with the command's own message if it fails
     * @throws IOException if the output cannot be written
     */
    public void run(String command, OutputStream out, OutputStream err) throws IOException {
        if (command.length() > AgentMessage.MAX_BYTES / 3) {
            throw new ClusterException(
                    "A command has at most " + AgentMessage.MAX_BYTES / 3 + " characters. Put the data in a file.");
        }
        try {
            AgentMessage.of(Kind.COMMAND, command).send(socket.getOutputStream());
        } catch (IOException e) {
            throw lost(e);
        }
        while (true) {
            AgentMessage answer = next();
            switch (answer.kind()) {
                case OUT -> answer.copyTo(out);
                case ERR -> answer.copyTo(err);
                case DONE -> {
                    return;
                }
                default -> throw new ClusterException(answer.text());
            }
        }
    }

    @Override
    public void close() {
        close(socket);
    }

    private AgentMessage next() {
        try {
            return AgentMessage.read(answers, AgentMessage.MAX_BYTES);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private ClusterException lost(IOException cause) {
        return new ClusterException(
                node + " stopped answering before the command ended, so its outcome is unknown.", cause);
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
