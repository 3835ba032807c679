package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ActivationListener;
import io.belfry.api.AsyncListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.data.ValueChanges;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.model.internal.Values;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.watching.TypedChanges;
import io.belfry.tree.watching.Watchers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The data broker as one bundle sees it. Closing it ends that bundle's registrations. Safe for any thread. */
public final class DataClient implements DataBroker, AutoCloseable {
    private final String bundle;
    private final TreeBroker broker;
    private final Set<ListenerRegistration> registrations = new LinkedHashSet<>();
    private boolean closed;

    DataClient(String bundle, TreeBroker broker) {
        this.bundle = bundle;
        this.broker = broker;
    }

    @Override
    public DataTransaction newTransaction() {
        return new Transaction(broker);
    }

    @Override
    public CompletionStage<DataSnapshot> snapshot() {
        return broker.latest().thenApply(DataSnapshot.class::cast);
    }

    @Override
    public DataSnapshot localSnapshot() {
        return broker.local();
    }

    @Override
    public <T> CompletionStage<Optional<T>> update(
            LogicalDatastoreType store, DataPath path, Class<T> type, UnaryOperator<Optional<T>> change) {
        return broker.updates().add(store, path, type, change);
    }

    @Override
    public DataSubscriptionBuilder watch(LogicalDatastoreType store, PathPattern path) {
        return new Builder(requireNonNull(store, "store"), requireNonNull(path, "path"));
    }

    @Override
    public void close() {
        List<ListenerRegistration> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(registrations);
        }
        open.forEach(ListenerRegistration::close);
        broker.forget(this);
    }

    private synchronized ListenerRegistration register(Watchers.Request request) {
        if (closed) {
            throw new IllegalStateException(
                    "The data broker has stopped, or " + bundle + " has released it, so nothing was registered.");
        }
        ListenerRegistration registration = broker.watchers().add(request, this::forget);
        registrations.add(registration);
        return registration;
    }

    private synchronized void forget(ListenerRegistration registration) {
        registrations.remove(registration);
    }

    private final class Builder implements DataSubscriptionBuilder {
        private final LogicalDatastoreType store;
        private final PathPattern path;
        private DataChangeScope scope = DataChangeScope.SUBTREE;
        private @Nullable String group;
        private Selector selector = Selectors.leader();
        private int capacity;
        private int concurrency;
        private OwnerListeners owners = OwnerListeners.NONE;

        Builder(LogicalDatastoreType store, PathPattern path) {
            this.store = store;
            this.path = path;
        }

        @Override
        public DataSubscriptionBuilder scope(DataChangeScope newScope) {
            scope = requireNonNull(newScope, "scope");
            return this;
        }

        @Override
        public DataSubscriptionBuilder group(String name) {
            group = requireNonNull(name, "name");
            return this;
        }

        @Override
        public DataSubscriptionBuilder selector(Selector newSelector) {
            selector = requireNonNull(newSelector, "selector");
            return this;
        }

        @Override
        public DataSubscriptionBuilder capacity(int events) {
            if (events < 1) {
                throw new IllegalArgumentException("A queue holds at least one event, not " + events + ".");
            }
            capacity = events;
            return this;
        }

        @Override
        public DataSubscriptionBuilder concurrency(int stages) {
            if (stages < 1) {
                throw new IllegalArgumentException("A listener has at least one stage open, not " + stages + ".");
            }
            concurrency = stages;
            return this;
        }

        @Override
        public DataSubscriptionBuilder onHandover(HandoverListener listener) {
            owners = owners.with(listener);
            return this;
        }

        @Override
        public DataSubscriptionBuilder onActivation(ActivationListener listener) {
            owners = owners.with(listener);
            return this;
        }

        @Override
        public ListenerRegistration to(DataChangeListener listener) {
            return subscribe(listener, false, event -> {
                listener.onDataChanged(event);
                return null;
            });
        }

        @Override
        public <T> ListenerRegistration to(Class<T> type, Consumer<ValueChanges<T>> listener) {
            Values.requireMapped(type);
            return subscribe(listener, false, event -> {
                listener.accept(TypedChanges.of(event, type, broker::local));
                return null;
            });
        }

        @Override
        public ListenerRegistration toAsync(AsyncListener<DataChangeEvent> listener) {
            return subscribe(listener, true, event -> listener.handle(event));
        }

        @Override
        public <T> ListenerRegistration toAsync(Class<T> type, AsyncListener<ValueChanges<T>> listener) {
            Values.requireMapped(type);
            return subscribe(listener, true, event -> listener.handle(TypedChanges.of(event, type, broker::local)));
        }

        private ListenerRegistration subscribe(
                Object listener, boolean async, Function<ChangeEvent, @Nullable CompletionStage<?>> call) {
            return register(new Watchers.Request(
                    bundle,
                    group,
                    new WatchScope(store, path, scope),
                    selector,
                    capacity,
                    async,
                    concurrency,
                    owners,
                    requireNonNull(listener, "listener"),
                    call));
        }
    }
}
