package io.belfry.monitor.jmx;

import io.belfry.monitor.internal.Monitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a monitor's MBeans in a server until it is closed. */
public final class MBeans implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MBeans.class);

    private final MBeanServer server;
    private final List<ObjectName> names = new ArrayList<>();

    /** Registers them. One whose name is taken, as by a second framework in this JVM, is logged and left out. */
    public MBeans(MBeanServer server, Monitor monitor) {
        this.server = server;
        register("Counters", new CountersBean(monitor));
        register("Health", new Health(monitor));
        register("Cluster", new Cluster(monitor));
    }

    @Override
    public void close() {
        for (ObjectName name : names) {
            try {
                server.unregisterMBean(name);
            } catch (JMException e) {
                LOG.debug("Somebody else has removed the MBean {}.", name, e);
            }
        }
    }

    /** Unwraps a value that needs a running broker, or throws a JDK exception, which any JMX client can load. */
    static <T> T running(Optional<T> part) {
        return part.orElseThrow(() -> new IllegalStateException("This member's broker is not running."));
    }

    private void register(String type, Object mbean) {
        try {
            names.add(server.registerMBean(mbean, new ObjectName("io.belfry", "type", type))
                    .getObjectName());
        } catch (JMException e) {
            LOG.warn("The MBean io.belfry:type={} cannot be registered.", type, e);
        }
    }
}
