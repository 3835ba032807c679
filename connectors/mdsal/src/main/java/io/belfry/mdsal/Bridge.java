package io.belfry.mdsal;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishDemandExtension;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bridge between MD-SAL and Belfry on one member. Whenever settings, models, listeners or subscribers change, its own thread reviews
 * every bridged type; events never go through that thread or its lock. Safe for any thread.
 */
public final class Bridge implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);

    /** Queues at most one review, which covers all changes since the last one began. */
    private final ExecutorService reviews = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Thread.ofPlatform().daemon().name("belfry-mdsal").factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final BridgeSides sides;
    private final AtomicReference<@Nullable EffectiveModelContext> newModels = new AtomicReference<>();
    private final List<Registration> watches = new ArrayList<>();
    private final Map<TypeName, BridgedType> bridgedTypes = new ConcurrentSkipListMap<>();
    private volatile BridgeSettings settings = BridgeSettings.parse(Map.of());
    private volatile Optional<String> refusal = Optional.empty();
    private volatile @Nullable BridgePlan plan;
    private @Nullable ControllerBridge controller;
    private boolean ready;
    private List<String> problems = List.of();

    /** Starts without rules. */
    public Bridge(
            BrokerView view,
            NotificationProviderService broker,
            DOMSchemaService schemas,
            DOMNotificationService notifications,
            DOMNotificationPublishService publisher) {
        var demand = Optional.ofNullable(publisher.extension(DOMNotificationPublishDemandExtension.class));
        sides = new BridgeSides(
                view,
                broker,
                notifications,
                publisher,
                demand.flatMap(unused -> ListenerDemand.of(notifications)),
                new PolicyListeners(notifications, this::withholds));
        demand.ifPresent(extension -> watches.add(extension.registerDemandListener(unused -> changed())));
        watches.add(schemas.registerSchemaContextListener(context -> {
            newModels.set(context);
            changed();
        }));
    }

    /** Takes Config Admin's properties whole, or if any is wrong none of them. */
    public void configure(Map<String, ?> properties) {
        try {
            settings = BridgeSettings.parse(properties);
            refusal = Optional.empty();
            changed();
        } catch (IllegalArgumentException e) {
            String sentence = "The settings of " + BridgeSettings.PID + " were refused, and none of them applied: "
                    + BridgeReport.inert(String.valueOf(e.getMessage()));
            refusal = Optional.of(sentence);
            LOG.error("{}", sentence);
        }
    }

    /** Takes a whole controller's services as they come, and null as they go. */
    public synchronized void use(@Nullable ControllerServices services) {
        if (controller != null) {
            controller.close();
        }
        controller =
                services == null || reviews.isShutdown() ? null : new ControllerBridge(sides, services, this::changed);
        ready = false;
        changed();
    }

    /** The notification service whose listeners hear only what a rule's policy gives this member. */
    public DOMNotificationService policyListeners() {
        return sides.policyListeners();
    }

    /** Whether it has come to carry what its rules name. That then holds while listeners, rules and other members come and go. */
    public synchronized boolean isReady() {
        if (!ready && sides.view().uncertainty().isEmpty()) {
            review();
            ready = plan != null
                    && refusal.isEmpty()
                    && (controller == null ? !settings.needsController() : !controller.isStarting())
                    && bridgedTypes.values().stream()
                            .map(BridgedType::row)
                            .noneMatch(row -> row.in() == BridgeReport.State.JOINING);
        }
        return ready;
    }

    /** Returns the state and counters of each bridged type, and the current problems. */
    public synchronized BridgeReport report() {
        Optional<ControllerBridge> whole = Optional.ofNullable(controller);
        return new BridgeReport(
                Stream.concat(
                                bridgedTypes.values().stream().map(BridgedType::row),
                                whole.stream().flatMap(ControllerBridge::rows))
                        .toList(),
                whole.map(ControllerBridge::claims).orElse(List.of()),
                Stream.of(
                                refusal.stream(),
                                problems.stream(),
                                bridgedTypes.values().stream().flatMap(type -> type.problem().stream()),
                                whole.stream().flatMap(ControllerBridge::problems))
                        .flatMap(each -> each)
                        .toList());
    }

    @Override
    public void close() {
        reviews.shutdown();
        watches.forEach(Registration::close);
        synchronized (this) {
            bridgedTypes.forEach((type, bridgedType) -> {
                int left = bridgedType.stop();
                if (left > 0) {
                    LOG.warn("The bridge stopped with {} of {} waiting to go out. They are lost.", left, type);
                }
            });
            bridgedTypes.clear();
            use(null);
        }
    }

    private boolean withholds(Absolute path) {
        BridgePlan current = plan;
        BridgedType type = current == null
                        || current.models()
                                .context()
                                .findModule(path.lastNodeIdentifier().getModule())
                                .isEmpty()
                ? null
                : bridgedTypes.get(
                        TypeName.of(path.lastNodeIdentifier(), current.models().context()));
        return type != null && type.withholds(path);
    }

    private void changed() {
        reviews.execute(this::review);
    }

    private synchronized void review() {
        BridgePlan current = reviews.isShutdown() ? null : replan();
        if (current == null) {
            return;
        }
        List<String> found = new ArrayList<>(current.problems());
        if (sides.audience().isEmpty()) {
            found.add("This MD-SAL does not show its listeners, so every type that may come in is taken to have one.");
        }
        current.rules().forEach((type, rule) -> {
            try {
                bridgedTypes
                        .computeIfAbsent(type, unused -> new BridgedType(type, rule, sides, this::changed))
                        .follow(rule, current.models(), current.settings().maxBacklogBytes());
            } catch (RuntimeException e) {
                found.add(type + " cannot be bridged: " + BridgeReport.inert(e.toString()));
            }
        });
        if (controller == null && current.settings().needsController()) {
            found.add(
                    "The rules with a path or devices wait for OpenDaylight's datastore, from the feature odl-mdsal-broker.");
        }
        try {
            Optional.ofNullable(controller).ifPresent(whole -> whole.follow(current));
        } catch (RuntimeException e) {
            found.add("The datastore and the devices cannot be followed: " + BridgeReport.inert(e.toString()));
        }
        found.stream().filter(problem -> !problems.contains(problem)).forEach(problem -> LOG.warn("{}", problem));
        problems = found;
    }

    /** Returns null until there are models. */
    private @Nullable BridgePlan replan() {
        EffectiveModelContext context = newModels.getAndSet(null);
        BridgePlan current = plan;
        Models models = context != null ? new Models(context) : current == null ? null : current.models();
        BridgeSettings latest = settings;
        if (models != null
                && (current == null || context != null || !current.settings().equals(latest))) {
            current = BridgePlan.of(latest, models);
            plan = current;
            retire(current);
        }
        return current;
    }

    /** A type whose model has gone keeps its counters for as long as a rule covers it. */
    private void retire(BridgePlan next) {
        for (var old : Map.copyOf(bridgedTypes).entrySet()) {
            if (!next.rules().containsKey(old.getKey())) {
                old.getValue().close();
                if (next.settings().ruleFor(old.getKey()).isEmpty()
                        || !old.getValue().hasCounted()) {
                    bridgedTypes.remove(old.getKey());
                }
            }
        }
    }
}
