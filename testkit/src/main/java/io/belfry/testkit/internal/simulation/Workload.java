package io.belfry.testkit.internal.simulation;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Event;
import io.belfry.api.EventListener;
import io.belfry.api.Guarantee;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.testkit.internal.simulation.History.Hearing;
import io.belfry.testkit.internal.simulation.History.Instance;
import io.belfry.testkit.internal.simulation.History.Publication;
import io.belfry.testkit.internal.simulation.History.Run;
import io.belfry.testkit.internal.world.Host;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The applications of a simulation: they subscribe, publish and close at random, and write the history. */
final class Workload {
    private static final int KEYS = 10;
    private static final List<Priority> PRIORITIES = List.of(Priority.values());
    private static final NotificationFilter EVEN_KEYS =
            NotificationFilter.builder().payload("/key", "[02468]$").build();

    private final Random random;
    private final History history;
    private final Map<String, Run> runs = new HashMap<>();
    private final Map<Instance, ListenerRegistration> open = new LinkedHashMap<>();

    Workload(Random random, History history) {
        this.random = random;
        this.history = history;
    }

    void started(Host host) {
        Run run = new Run(host.name(), host.broker().view());
        runs.put(host.name(), run);
        history.runs.add(run);
    }

    void ended(Host host) {
        runOf(host).ended = true;
        open.keySet().removeIf(instance -> instance.run.ended);
    }

    void subscribe(Host host, Overflow overflow) {
        Application application = Application.ALL.get(random.nextInt(Application.ALL.size()));
        Instance instance = new Instance(runOf(host), application, random.nextInt(4) == 0);
        ListenerRegistration registration = listen(host.client().subscribe(application.type()), instance, overflow);
        instance.id = registration.id();
        var unused = registration.spread().thenRun(() -> instance.spreadAt = history.now());
        history.instances.add(instance);
        open.put(instance, registration);
    }

    void closeOne() {
        if (!open.isEmpty()) {
            Instance instance = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
            requireNonNull(open.remove(instance)).close();
            instance.closedAt = history.now();
        }
    }

    void publish(Host host, int count) {
        Run run = runOf(host);
        long chosenAgain = run.count(Counter.CHOSEN_AGAIN);
        for (int i = 0; i < count; i++) {
            MessageProperties properties = MessageProperties.builder()
                    .priority(PRIORITIES.get(random.nextInt(PRIORITIES.size())))
                    .guarantee(random.nextBoolean() ? Guarantee.AT_LEAST_ONCE : Guarantee.AT_MOST_ONCE)
                    .build();
            Publication event = new Publication(nextSignal(), run, properties, history.now(), chosenAgain);
            history.publications.add(event);
            var unused = host.client().publish(event.signal, properties).whenComplete((receipt, failure) -> {
                event.receipt = receipt;
                event.failure = (PublishException) failure;
                event.settledAt = history.now();
            });
        }
    }

    private Signal nextSignal() {
        int number = history.publications.size();
        int key = random.nextInt(KEYS);
        // Now and then one that is larger than a small frame.
        String padding = "x".repeat(random.nextInt(random.nextInt(40) == 0 ? 12_000 : 40));
        return random.nextBoolean() ? new Signal.Up(number, key, padding) : new Signal.Down(number, key, padding);
    }

    private <T extends Signal> ListenerRegistration listen(
            SubscriptionBuilder<T> builder, Instance instance, Overflow overflow) {
        return builder.group(instance.application.group())
                .selector(instance.application.selector())
                .filter(instance.evenKeysOnly ? EVEN_KEYS : NotificationFilter.any())
                .overflow(overflow)
                .toEvents(new Recorder<>(instance, random.nextInt(5) == 0));
    }

    private Run runOf(Host host) {
        return requireNonNull(runs.get(host.name()));
    }

    /** A flaky one throws the first time that it is given every twentieth event. */
    private final class Recorder<T extends Signal> implements EventListener<T> {
        private final Instance instance;
        private final boolean flaky;
        private final Set<Integer> thrownOn = new HashSet<>();

        Recorder(Instance instance, boolean flaky) {
            this.instance = instance;
            this.flaky = flaky;
        }

        @Override
        public void onEvent(Event<T> event) {
            int number = event.notification().number();
            if (flaky && number % 20 == 0 && event.guarantee() == Guarantee.AT_LEAST_ONCE && thrownOn.add(number)) {
                throw new IllegalStateException("A flaky listener");
            }
            instance.hearings.add(new Hearing(event, history.now(), wasPerhapsChosenAnew(number)));
        }

        @Override
        public void onMissed(long count) {
            instance.missed += count;
        }

        private boolean wasPerhapsChosenAnew(int number) {
            if (!history.hadOutage && open.size() == history.instances.size()) {
                return false;
            }
            Publication event = history.publications.get(number);
            return event.isReliable() && event.run.count(Counter.CHOSEN_AGAIN) > event.chosenAgainBefore;
        }
    }
}
