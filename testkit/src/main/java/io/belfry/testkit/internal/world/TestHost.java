package io.belfry.testkit.internal.world;

import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.runtime.internal.Platform;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One member of a test cluster, through its starts, stops and crashes. For the test's thread. */
public final class TestHost {
    private final String name;
    private final World world;
    private final Network network;
    private final Map<String, Object> properties;

    private record Run(NotificationBrokerImpl broker, World.Machine machine, BrokerClient client) {}

    private @Nullable Run run;

    TestHost(String name, World world, Network network, Map<String, ?> settings) {
        this.name = name;
        this.world = world;
        this.network = network;
        this.properties = new HashMap<>(settings);
        properties.put("member.name", name);
    }

    public String name() {
        return name;
    }

    public boolean isRunning() {
        return run != null;
    }

    public NotificationBrokerImpl broker() {
        return running().broker();
    }

    /** The service of a bundle called {@code test}, which lasts as long as this run. */
    public BrokerClient client() {
        return running().client();
    }

    /** The time and threads of this run. */
    public Platform platform() {
        return running().machine();
    }

    /** Changes a setting, at once if the broker is running. */
    public void set(String key, Object value) {
        Map<String, Object> next = new HashMap<>(properties);
        next.put(key, value);
        Settings checked = Settings.parse(next);
        if (run != null) {
            run.broker().apply(checked);
        }
        properties.put(key, value);
    }

    public void start() {
        if (run != null) {
            throw new IllegalStateException(name + " is already running.");
        }
        Settings settings = Settings.parse(properties);
        World.Machine machine = world.newMachine();
        NotificationBrokerImpl broker =
                NotificationBrokerImpl.start(settings, machine, world.random().nextLong());
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), TestHost.class.getClassLoader());
        run = new Run(broker, machine, broker.client("test", loader));
        broker.useProvider(network.provider());
    }

    public void stop() {
        Run ending = running();
        run = null;
        ending.broker().close();
        ending.machine().close();
    }

    /** The others see what they would of a killed process. Its own listeners are not called again. */
    public void crash() {
        crash(() -> {});
    }

    /** The same, with something to do once it is cut off. */
    public void crash(Runnable whenUnplugged) {
        Run ending = running();
        run = null;
        network.unplug(name);
        ending.machine().halt();
        whenUnplugged.run();
        ending.broker().abort();
    }

    private Run running() {
        if (run == null) {
            throw new IllegalStateException(name + " is not running.");
        }
        return run;
    }
}
