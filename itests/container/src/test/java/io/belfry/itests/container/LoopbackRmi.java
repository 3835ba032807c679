package io.belfry.itests.container;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.server.RMISocketFactory;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * Keeps RMI on loopback. Pax Exam has no setting for that, and would open its registry, and the container's bundle
 * context, on every interface.
 */
public final class LoopbackRmi extends RMISocketFactory {
    /** Takes effect in this JVM. It is also the entry point of {@link #writeAgent the agent}. */
    public static void premain(String unused) throws IOException {
        if (getSocketFactory() == null) {
            setSocketFactory(new LoopbackRmi());
        }
    }

    /** Packs this class as a Java agent, which runs before any bundle of the container can open a port. */
    static Path writeAgent(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", LoopbackRmi.class.getName());
        String entry = LoopbackRmi.class.getName().replace('.', '/') + ".class";
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                var in = LoopbackRmi.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
        return jar;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return new Socket(host, port);
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
        return new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
    }
}
