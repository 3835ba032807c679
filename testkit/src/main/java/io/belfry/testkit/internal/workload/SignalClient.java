package io.belfry.testkit.internal.workload;

import io.belfry.api.Guarantee;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One client's subscriptions and publications, each noted in its journal. One thread publishes. */
public final class SignalClient {
    private static final int KEYS = 10;
    private static final List<Priority> PRIORITIES = List.of(Priority.values());
    private static final NotificationFilter EVEN_KEYS =
            NotificationFilter.builder().payload("/key", "[02468]$").build();

    private final NotificationProviderService broker;
    private final BrokerView view;
    private final Journal journal;
    private final Random random;
    private final Map<Long, ListenerRegistration> open = new ConcurrentHashMap<>();

    /** Notes that the client has started, on a broker that did not exist at the given moment. */
    public SignalClient(
            NotificationProviderService broker, BrokerView view, Journal journal, Random random, long bornAfter) {
        this.broker = broker;
        this.view = view;
        this.journal = journal;
        this.random = random;
        MemberView self =
                view.members().stream().filter(MemberView::isLocal).findAny().orElseThrow();
        journal.note(new RunFact.Started(brokerOf(self), bornAfter));
    }

    /** Starts an instance, and returns its id. */
    public long subscribe(Application application, Overflow overflow) {
        long id = journal.nextId();
        boolean evenKeysOnly = random.nextInt(4) == 0;
        List<String> before = reachable();
        journal.note(new SignalFact.Subscribe(id, application.group(), evenKeysOnly));
        ListenerRegistration registration = listen(
                broker.subscribe(application.type())
                        .group(application.group())
                        .selector(application.selector())
                        .filter(evenKeysOnly ? EVEN_KEYS : NotificationFilter.any())
                        .overflow(overflow),
                id);
        open.put(id, registration);
        journal.note(new SignalFact.Registered(id, registration.id()));
        var unused = registration.spread().thenRun(() -> journal.note(new SignalFact.Spread(id, stillAmong(before))));
        return id;
    }

    public void close(long instance) {
        ListenerRegistration registration = open.remove(instance);
        if (registration != null) {
            journal.note(new SignalFact.Closing(instance));
            registration.close();
            journal.note(new SignalFact.Closed(instance));
        }
    }

    /** Publishes one event. The stage completes once its receipt is noted. */
    public CompletionStage<Void> publish() {
        Priority priority = PRIORITIES.get(random.nextInt(PRIORITIES.size()));
        Guarantee guarantee = random.nextBoolean() ? Guarantee.AT_LEAST_ONCE : Guarantee.AT_MOST_ONCE;
        Signal signal = nextSignal();
        long id = signal.number();
        int content = Recorder.digest(signal, priority, guarantee, view.memberName());
        List<String> before = reachable();
        journal.note(new SignalFact.Publish(
                id, signal instanceof Signal.Up, signal.key(), priority, guarantee, content, chosenAgain()));
        CompletionStage<Receipt> receipt = broker.publish(
                signal,
                MessageProperties.builder()
                        .priority(priority)
                        .guarantee(guarantee)
                        .build());
        List<String> atPublishing = stillAmong(before);
        if (view.owners().stream().anyMatch(group -> group.held() > 0)) {
            journal.note(new SignalFact.Held(id));
        }
        boolean held =
                guarantee == Guarantee.AT_LEAST_ONCE && view.uncertainty().isPresent();
        return receipt.handle((done, failure) -> {
                    // The instances for an event that is held back are chosen later.
                    List<String> reached = held ? stillAmong(atPublishing) : atPublishing;
                    return failure == null
                            ? settled(id, done, reached)
                            : settled(id, (PublishException) failure, reached);
                })
                .thenAccept(journal::note);
    }

    /** Notes the broker's counters, its registry, and this client's accounts. */
    public CompletionStage<Void> survey() {
        return view.subscriptions().thenAccept(subscriptions -> {
            Map<String, SubscriptionView> known = new TreeMap<>();
            subscriptions.stream()
                    .filter(each -> Application.named(each.group()).isPresent())
                    .forEach(each -> known.put(each.id(), each));
            new TreeMap<>(open).forEach((instance, registration) -> {
                SubscriptionView own = known.get(registration.id());
                if (own != null) {
                    own.account().ifPresent(account -> journal.note(accounted(instance, account)));
                }
            });
            Map<String, Long> counters = new TreeMap<>();
            view.counters().forEach((counter, count) -> counters.put(counter.word(), count));
            journal.note(new SignalFact.Counted(counters, List.copyOf(known.keySet())));
        });
    }

    private static SignalFact accounted(long instance, Account account) {
        long dropped = account.dropped().values().stream().mapToLong(n -> n).sum();
        return new SignalFact.Accounted(instance, account.delivered(), dropped, account.backlog());
    }

    private SignalFact settled(long id, Receipt receipt, List<String> reached) {
        return new SignalFact.Settled(
                id,
                CallOutcome.SUCCEEDED,
                receipt.eventId(),
                receipt.chosen(),
                chosenAgain(),
                reached,
                List.of(),
                Stream.concat(receipt.unreachableInstances().stream(), receipt.endedGroups().stream())
                        .toList(),
                "");
    }

    private SignalFact settled(long id, PublishException failure, List<String> reached) {
        return new SignalFact.Settled(
                id,
                failure.reason() == PublishException.Reason.REFUSED ? CallOutcome.FAILED : CallOutcome.UNKNOWN,
                failure.eventId(),
                0,
                chosenAgain(),
                reached,
                failure.unconfirmed(),
                List.of(),
                String.valueOf(failure.getMessage()));
    }

    private Signal nextSignal() {
        long number = journal.nextId();
        int key = random.nextInt(KEYS);
        // Now and then one that is larger than a small frame.
        String padding = "x".repeat(random.nextInt(random.nextInt(40) == 0 ? 12_000 : 40));
        return random.nextBoolean() ? new Signal.Up(number, key, padding) : new Signal.Down(number, key, padding);
    }

    private <T extends Signal> ListenerRegistration listen(SubscriptionBuilder<T> builder, long instance) {
        return builder.toEvents(new Recorder<>(journal, instance, random.nextInt(5) == 0));
    }

    private long chosenAgain() {
        return view.counters().getOrDefault(Counter.CHOSEN_AGAIN, 0L);
    }

    private List<String> stillAmong(List<String> brokers) {
        return reachable().stream().filter(brokers::contains).toList();
    }

    private List<String> reachable() {
        return view.members().stream()
                .filter(MemberView::isReachable)
                .map(SignalClient::brokerOf)
                .toList();
    }

    static String brokerOf(MemberView member) {
        return member.name() + "-" + member.incarnation().orElse("");
    }
}
