package io.belfry.shell.listening;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.queue.QueueException;
import io.belfry.model.internal.GroupNames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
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

    private record Open(ListenerRegistration registration, EventSink outlet) {}

    private final NotificationProviderService broker;
    private final Map<String, Open> byId = new ConcurrentHashMap<>();
    private boolean closed;

    /** Subscribes through the given broker. */
    @Activate
    public ConsoleSubscriptions(@Reference NotificationProviderService broker) {
        this.broker = broker;
    }

    /** Starts a subscription in a group of its own. */
    public SubscriptionBuilder<JsonNotification> builder(String command, String type) {
        return broker.subscribe(type).group(GroupNames.unique(command));
    }

    /** Subscribes a file, and returns the id once the cluster knows it. A failure leaves no subscription or new file. */
    public String toFile(SubscriptionBuilder<JsonNotification> builder, Path path)
            throws IOException, InterruptedException {
        return toFile(path, builder::toEvents, () -> false);
    }

    /** The same for any kind of subscription. It also returns, and keeps the subscription, once {@code enough} holds. */
    public String toFile(Path path, Function<LineFile, ListenerRegistration> subscribing, BooleanSupplier enough)
            throws IOException, InterruptedException {
        LineFile file = null;
        try {
            ListenerRegistration registration;
            synchronized (this) {
                file = LineFile.open(path, files());
                registration = register(subscribing, file);
            }
            return awaitSpread(registration, enough);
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
        return awaitSpread(register(builder::toEvents, tail), () -> false);
    }

    /** Ends a subscription for good; false if the id is not one of these. */
    public boolean unsubscribe(String id) {
        return end(id, ListenerRegistration::unsubscribe);
    }

    /** Closes a subscription because its broker is stopping. Publishers still wait for its group, as during any restart. */
    public void close(String id) {
        end(id, ListenerRegistration::close);
    }

    /** The ids that {@link #unsubscribe} takes. */
    public Set<String> ids() {
        return Set.copyOf(byId.keySet());
    }

    /** The registration of one of these. */
    public Optional<ListenerRegistration> find(String id) {
        return Optional.ofNullable(byId.get(id)).map(Open::registration);
    }

    @Deactivate
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        ids().forEach(this::close);
    }

    private boolean end(String id, Consumer<ListenerRegistration> how) {
        Open open = byId.remove(id);
        if (open != null) {
            how.accept(open.registration());
            open.outlet().close();
        }
        return open != null;
    }

    private synchronized <T extends EventSink> ListenerRegistration register(
            Function<T, ListenerRegistration> subscribing, T outlet) {
        if (closed) {
            throw new IllegalStateException("The broker has stopped. Try again when it is back.");
        }
        if (byId.size() >= MAX_SUBSCRIPTIONS) {
            throw new IllegalStateException("This member's console has " + MAX_SUBSCRIPTIONS
                    + " subscriptions, which is its limit. End some with belfry:unsubscribe.");
        }
        ListenerRegistration registration = subscribing.apply(outlet);
        byId.put(registration.id(), new Open(registration, outlet));
        return registration;
    }

    private String awaitSpread(ListenerRegistration registration, BooleanSupplier enough) throws InterruptedException {
        boolean spread = false;
        try {
            await(registration.spread().toCompletableFuture(), enough);
            spread = true;
            return registration.id();
        } catch (ExecutionException e) {
            throw new IllegalStateException(
                    e.getCause() instanceof QueueException refusal
                            ? refusal.getMessage()
                            : "The broker stopped before the cluster knew the subscription.",
                    e);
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

    private static void await(Future<?> spread, BooleanSupplier enough)
            throws InterruptedException, ExecutionException, TimeoutException {
        for (long seconds = 1; !enough.getAsBoolean(); seconds++) {
            try {
                spread.get(1, TimeUnit.SECONDS);
                return;
            } catch (TimeoutException e) {
                if (seconds >= SPREAD_PATIENCE.toSeconds()) {
                    throw e;
                }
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
