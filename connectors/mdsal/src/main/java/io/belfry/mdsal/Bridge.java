package io.belfry.mdsal;

import io.belfry.api.NotificationProviderService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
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
    private final Map<TypeName, BridgedType> bridgedTypes = new TreeMap<>();
    private volatile BridgeSettings settings = BridgeSettings.parse(Map.of());
    private volatile Optional<String> refusal = Optional.empty();
    private @Nullable BridgePlan plan;
    private List<String> problems = List.of();

    /** Starts without rules. */
    public Bridge(
            String member,
            NotificationProviderService broker,
            DOMSchemaService schemas,
            DOMNotificationService notifications,
            DOMNotificationPublishService publisher) {
        var demand = Optional.ofNullable(publisher.extension(DOMNotificationPublishDemandExtension.class));
        sides = new BridgeSides(
                member, broker, notifications, publisher, demand.flatMap(unused -> ListenerDemand.of(notifications)));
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

    /** Returns the state and counters of each bridged type, and the current problems. */
    public synchronized BridgeReport report() {
        return new BridgeReport(
                bridgedTypes.values().stream().map(BridgedType::row).toList(),
                Stream.concat(refusal.stream(), problems.stream()).toList());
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
        }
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
        found.stream().filter(problem -> !problems.contains(problem)).forEach(problem -> LOG.warn("{}", problem));
        problems = found;
    }

    /** Returns null until there are models. */
    private @Nullable BridgePlan replan() {
        EffectiveModelContext context = newModels.getAndSet(null);
        Models models = context != null ? new Models(context) : plan == null ? null : plan.models();
        BridgeSettings latest = settings;
        if (models != null
                && (plan == null || context != null || !plan.settings().equals(latest))) {
            plan = BridgePlan.of(latest, models);
            retire(plan);
        }
        return plan;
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
