package io.belfry.impl.admin;

import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.admin.AbsentGroup;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Verdict;
import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.impl.cluster.ProviderAttachment;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.handover.HandoverCoordinator;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Platform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers an operator's questions from the broker's parts. */
public record BrokerOverview(
        Supplier<Settings> settings,
        Supplier<Optional<String>> refusedSettings,
        LinkTable links,
        ProviderAttachment attachment,
        GlobalSubscriptionRegistry registry,
        RoutingUpdater routes,
        EventPublisher publisher,
        MemberSurvey survey,
        MemoryHolders holders,
        HandoverCoordinator handovers,
        Platform platform)
        implements BrokerView {
    private record AbsenceRow(String group, String type, String member, boolean isClosed, Duration absentFor)
            implements AbsentGroup {}

    private record MemberRow(
            String name,
            Optional<String> address,
            boolean isLocal,
            boolean isReachable,
            Optional<String> incarnation,
            int subscriptions)
            implements MemberView {}

    @Override
    public String memberName() {
        return links.self().member();
    }

    @Override
    public String version() {
        return ReleaseInfo.VERSION;
    }

    @Override
    public Optional<String> provider() {
        return attachment.providerName();
    }

    @Override
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        refusedSettings.get().ifPresent(problems::add);
        problems.addAll(attachment.problems());
        if (settings.get().members().size() > 1 && !attachment.hasProvider()) {
            problems.add("Members are listed, but no provider is installed. Install a feature such as belfry-akka.");
        }
        for (MemberLink link : links.all()) {
            link.refusal()
                    .ifPresent(reason -> problems.add("Member " + link.member() + " is ignored: " + reason + "."));
        }
        return List.copyOf(problems);
    }

    @Override
    public int maxEventBytes() {
        return settings.get().eventLimits().maxBytes();
    }

    @Override
    public int maxEventDepth() {
        return settings.get().eventLimits().maxDepth();
    }

    @Override
    public List<MemberView> members() {
        Map<String, String> addresses = new HashMap<>();
        settings.get().members().forEach(member -> addresses.put(member.name(), member.toString()));
        Map<String, MemberLink> known = new HashMap<>();
        links.all().forEach(link -> known.put(link.member(), link));
        return Stream.of(addresses.keySet(), known.keySet(), Set.of(memberName()))
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .map(name -> member(name, addresses.get(name), known.get(name)))
                .toList();
    }

    @Override
    public CompletionStage<List<SubscriptionView>> subscriptions() {
        return survey.ask(true).thenApply(reports -> {
            List<SubscriptionView> rows = new ArrayList<>();
            for (Group group : routes.table().groups()) {
                for (GroupInstance instance : group.instances()) {
                    MemberFigures report = reports.get(instance.member());
                    Account account = report == null
                            ? null
                            : report.account(instance.entry().number());
                    rows.add(SubscriptionRow.of(group, instance, account));
                }
            }
            return List.copyOf(rows);
        });
    }

    @Override
    public List<AbsentGroup> absentGroups() {
        long now = platform.nanoTime();
        return routes.routing().lastOfAbsentGroups(now).stream()
                .<AbsentGroup>map(last -> new AbsenceRow(
                        last.entry().group(),
                        last.entry().type(),
                        last.member(),
                        last.isVacant(),
                        Duration.ofNanos(last.absentNanos(now))))
                .toList();
    }

    @Override
    public List<OwnersView> owners() {
        return routes.queues().owners().stream()
                .filter(queue -> queue.current().policy().hasOwners())
                .sorted(Comparator.comparing(OwnerQueue::key))
                .map(queue -> OwnersRow.of(queue, registry, handovers))
                .toList();
    }

    @Override
    public List<String> claims(String subscription) {
        return routes.queues().owners().stream()
                .flatMap(queue -> routes.table().instancesOf(queue.key()))
                .filter(instance -> instance.policy().kind() == Policy.Kind.OWNER
                        && instance.id().equals(subscription))
                .flatMap(instance ->
                        registry.claimsOf(instance.member(), instance.entry().number()).stream())
                .sorted()
                .toList();
    }

    @Override
    public Optional<String> uncertainty() {
        return Optional.of(routes.routing().coverage().cause()).filter(cause -> !cause.isEmpty());
    }

    @Override
    public MemoryView memory() {
        return holders.view();
    }

    @Override
    public Map<Counter, Long> counters() {
        return survey.ownCounters();
    }

    @Override
    public CompletionStage<Map<String, Map<Counter, Long>>> clusterCounters() {
        return survey.ask(false).thenApply(reports -> {
            Map<String, Map<Counter, Long>> counters = new TreeMap<>();
            reports.forEach((member, report) -> counters.put(member, report.counters()));
            return Collections.unmodifiableMap(counters);
        });
    }

    @Override
    public CompletionStage<Map<String, MemberReport>> reports() {
        return survey.ask(false).thenApply(Collections::unmodifiableMap);
    }

    @Override
    public List<Verdict> explain(Notification notification, MessageProperties properties) {
        return ChoiceExplanation.of(routes.table(), publisher.sample(notification, properties));
    }

    private MemberView member(String name, @Nullable String address, @Nullable MemberLink link) {
        boolean local = name.equals(memberName());
        boolean heard = link != null && link.isEstablished();
        long incarnation = link == null ? links.self().incarnation() : link.incarnation();
        return new MemberRow(
                name,
                Optional.ofNullable(address),
                local,
                local || (link != null && link.isUsable() && registry.isRoutedTo(name)),
                local || heard ? Optional.of(String.format("%016x", incarnation)) : Optional.empty(),
                registry.subscriptionsOf(name));
    }
}
