package io.belfry.shell.listening;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.SubscriptionBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * The subscriptions made on this member's console. They belong to this component and not to a login, so they last
 * until they are unsubscribed or the broker goes. Safe for any thread.
 */
@Component(service = ConsoleSubscriptions.class, immediate = true)
public final class ConsoleSubscriptions implements AutoCloseable {
    private static final int MAX_SUBSCRIPTIONS = 4096;
    private static final Duration SPREAD_PATIENCE = Duration.ofSeconds(60);

    private record Open(ListenerRegistration registration, Outlet outlet) {
        void close() {
            registration.close();
            outlet.close();
        }
    }

    private final NotificationProviderService broker;
    private final Map<String, Open> byId = new ConcurrentHashMap<>();
    private boolean closed;

    /** Subscribes through the given broker. */
    @Activate
    public ConsoleSubscriptions(@Reference NotificationProviderService broker) {
        this.broker = broker;
    }

    /** Starts a subscription in a group of its own, whose name no other member or later start will choose. */
    public SubscriptionBuilder<JsonNotification> builder(String command, String type) {
        String random = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits(), 12);
        return broker.subscribe(type).group(command + "-" + random);
    }

    /** Subscribes a file, and returns the id once the cluster knows it. A failure leaves no subscription or new file. */
    public String toFile(SubscriptionBuilder<JsonNotification> builder, Path path)
            throws IOException, InterruptedException {
        LineFile file = null;
        try {
            ListenerRegistration registration;
            synchronized (this) {
                file = LineFile.open(path, files());
                registration = register(builder, file);
            }
            return awaitSpread(registration);
        } catch (RuntimeException | InterruptedException e) {
            if (file != null) {
                synchronized (this) {
                    file.abandon(files());
                }
            }
            throw e;
        }
    }

    /** Subscribes a tail, and returns the id once the cluster knows it. */
    public String toTail(SubscriptionBuilder<JsonNotification> builder, Tail tail) throws InterruptedException {
        return awaitSpread(register(builder, tail));
    }

    /** Ends a subscription; false if the id is not one of these. */
    public boolean unsubscribe(String id) {
        Open open = byId.remove(id);
        if (open != null) {
            open.close();
        }
        return open != null;
    }

    /** The ids that {@link #unsubscribe} takes. */
    public Set<String> ids() {
        return Set.copyOf(byId.keySet());
    }

    @Deactivate
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        ids().forEach(this::unsubscribe);
    }

    private synchronized ListenerRegistration register(SubscriptionBuilder<JsonNotification> builder, Outlet outlet) {
        if (closed) {
            throw new IllegalStateException("The broker has stopped. Try again when it is back.");
        }
        if (byId.size() >= MAX_SUBSCRIPTIONS) {
            throw new IllegalStateException("This member's console has " + MAX_SUBSCRIPTIONS
                    + " subscriptions, which is its limit. End some with belfry:unsubscribe.");
        }
        ListenerRegistration registration = builder.toEvents(outlet);
        byId.put(registration.id(), new Open(registration, outlet));
        return registration;
    }

    private String awaitSpread(ListenerRegistration registration) throws InterruptedException {
        boolean spread = false;
        try {
            registration.spread().toCompletableFuture().get(SPREAD_PATIENCE.toSeconds(), TimeUnit.SECONDS);
            spread = true;
            return registration.id();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The broker stopped before the cluster knew the subscription.", e);
        } catch (TimeoutException e) {
            throw new IllegalStateException(
                    "Not every member acknowledged the subscription within " + SPREAD_PATIENCE.toSeconds()
                            + " s, so it was withdrawn. See belfry:members.",
                    e);
        } finally {
            if (!spread) {
                unsubscribe(registration.id());
            }
        }
    }

    private List<LineFile> files() {
        return byId.values().stream()
                .map(Open::outlet)
                .filter(LineFile.class::isInstance)
                .map(LineFile.class::cast)
                .toList();
    }
}
