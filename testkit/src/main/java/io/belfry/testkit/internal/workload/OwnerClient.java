package io.belfry.testkit.internal.workload;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ActivationListener;
import io.belfry.api.Guarantee;
import io.belfry.api.Handover;
import io.belfry.api.HandoverListener;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationListener;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.OwnerFact;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One client's instances under the policies with owners, and its events for them, all noted in its journal. One thread calls it. */
public final class OwnerClient {
    public static final int KEYS = 10;
    public static final String OWNER = "owner:/key";
    public static final String EXCLUSIVE = "exclusive";
    public static final List<String> POLICIES = List.of("by-key:/key", OWNER, "singleton", EXCLUSIVE);

    private static final int EVERY_KEY = (1 << KEYS) - 1;
    private static final MessageProperties RELIABLE =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    private final NotificationProviderService broker;
    private final BrokerView view;
    private final Journal journal;
    private final Random random;
    private final LongConsumer whileExclusive;
    private final Map<String, Open> open = new ConcurrentHashMap<>();
    private final Set<String> reached = ConcurrentHashMap.newKeySet();

    private final AtomicLong passedOver = new AtomicLong();

    private record Open(long instance, ListenerRegistration registration) {}

    /** Makes one whose exclusive instance gives its token to {@code whileExclusive} at each event. */
    public OwnerClient(
            NotificationProviderService broker,
            BrokerView view,
            Journal journal,
            Random random,
            LongConsumer whileExclusive) {
        this.broker = broker;
        this.view = view;
        this.journal = journal;
        this.random = random;
        this.whileExclusive = whileExclusive;
    }

    /** Starts an instance, unless it has one under this policy. */
    public void join(String policy) {
        if (open.containsKey(policy)) {
            return;
        }
        Instance instance = new Instance(journal.nextId());
        SubscriptionBuilder<JsonNotification> builder =
                broker.subscribe(typeOf(policy)).group("jobs").selector(Selectors.parse(policy));
        journal.note(new OwnerFact.Joined(instance.id, policy));
        open.put(
                policy,
                new Open(
                        instance.id,
                        (policy.contains(":") ? builder.onHandover(instance) : builder.onActivation(instance))
                                .to(instance)));
    }

    public void leave(String policy) {
        Open closing = open.remove(policy);
        if (closing != null) {
            closing.registration().close();
            journal.note(new OwnerFact.Left(closing.instance()));
        }
    }

    public void claim(int key) {
        changeClaim(key, true);
    }

    public void release(int key) {
        changeClaim(key, false);
    }

    /** Publishes one event for any group. The stage completes once its receipt is noted. */
    public CompletionStage<Void> issue() {
        return issue(POLICIES.get(random.nextInt(POLICIES.size())), random.nextInt(KEYS));
    }

    public CompletionStage<Void> issue(String policy, int key) {
        boolean reliable = random.nextInt(4) > 0;
        long id = journal.begin(call -> new OwnerFact.Issue(call, policy, key, reliable));
        return broker.publish(
                        JsonNotification.of(typeOf(policy), Map.of("number", id, "key", key)),
                        reliable ? RELIABLE : MessageProperties.defaults())
                .handle((receipt, failure) -> failure == null && receipt.delivered()
                        ? new OwnerFact.Confirmed(id)
                        : new Fact.Undone(
                                id,
                                CallOutcome.UNKNOWN,
                                String.valueOf(failure == null ? receipt : failure.getMessage())))
                .thenAccept(journal::note);
    }

    /** Notes who is out of reach, and whether anybody has been passed over. Safe for any thread. */
    public void look() {
        long times = view.counters().getOrDefault(Counter.PASSED_OVER, 0L);
        if (passedOver.getAndSet(times) != times) {
            journal.note(new OwnerFact.PassedOver(times));
        }
        Set<String> now = view.members().stream()
                .filter(MemberView::isReachable)
                .map(SignalClient::brokerOf)
                .collect(Collectors.toSet());
        Set<String> known = view.members().stream().map(SignalClient::brokerOf).collect(Collectors.toSet());
        reached.addAll(now);
        reached.stream()
                .filter(other -> !now.contains(other))
                .sorted()
                .forEach(other -> journal.note(new OwnerFact.Apart(other)));
        reached.retainAll(known);
        view.members().stream()
                .filter(member -> !member.isReachable())
                .forEach(member -> journal.note(new OwnerFact.Unmet(member.name())));
    }

    private void changeClaim(int key, boolean claims) {
        Open owner = open.get(OWNER);
        if (owner != null) {
            journal.note(new OwnerFact.Claiming(owner.instance(), key, claims));
            String text = String.valueOf(key);
            var unused = claims
                    ? owner.registration().claim(text)
                    : owner.registration().release(text);
        }
    }

    private static String typeOf(String policy) {
        return "job." + POLICIES.indexOf(policy);
    }

    private final class Instance
            implements NotificationListener<JsonNotification>, HandoverListener, ActivationListener {
        private final long id;
        private long token;

        Instance(long id) {
            this.id = id;
        }

        @Override
        public void onNotification(JsonNotification job) {
            journal.note(new OwnerFact.Handled(
                    id, ((Number) requireNonNull(job.payload().get("number"))).longValue()));
            if (token != 0) {
                whileExclusive.accept(token);
            }
        }

        @Override
        public void onHandover(Handover handover) {
            tell(keys(handover::loses), keys(handover::gains));
        }

        @Override
        public void onActivated(long given) {
            token = given;
            tell(0, EVERY_KEY);
        }

        @Override
        public void onDeactivated() {
            tell(EVERY_KEY, 0);
        }

        private void tell(int lost, int gained) {
            look();
            journal.note(new OwnerFact.Told(id, lost, gained, token));
        }

        private static int keys(IntPredicate concerned) {
            return IntStream.range(0, KEYS)
                    .filter(concerned)
                    .map(key -> 1 << key)
                    .sum();
        }
    }
}
