package io.belfry.api.admin;

import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What this member's broker knows, as an OSGi service. Every method is safe for any thread, and returns immutable
 * values. The stages ask the other members, complete within two seconds, and leave out the figures of a member that
 * has not answered by then.
 */
@ProviderType
public interface BrokerView {
    /** This member's name. */
    String memberName();

    /** The release of Belfry that this member runs, such as {@code 1.2.0}. */
    String version();

    /** The name of the provider in use; nothing while this is a one-node broker. */
    Optional<String> provider();

    /** What needs an operator, one sentence each: a refused setting, a taken port, a member of another cluster. */
    List<String> problems();

    /** The size of the largest event that can leave this member, in encoded bytes. */
    int maxEventBytes();

    /** The deepest nesting of an event that can leave this member. */
    int maxEventDepth();

    /** Every member that is listed or known, this one included, by name. */
    List<MemberView> members();

    /** Every subscription in the cluster, by group, type and age. */
    CompletionStage<List<SubscriptionView>> subscriptions();

    /** The sharing groups that are short of an instance, by name and type. */
    List<AbsentGroup> absentGroups();

    /** The groups whose keys have owners, by name and type. */
    List<OwnersView> owners();

    /** The keys that a subscription anywhere in the cluster claims, sorted. There are none for an unknown id. */
    List<String> claims(String subscription);

    /** Why this member cannot know all who listen, if it cannot. Its at-least-once events then wait, or fail. */
    Optional<String> uncertainty();

    /** This member's memory budget, and who holds most of it. */
    MemoryView memory();

    /** This member's counters, all of them. */
    Map<Counter, Long> counters();

    /** The counters of each member that answered, by its name. */
    CompletionStage<Map<String, Map<Counter, Long>>> clusterCounters();

    /** The report of each member that answered, this one included, by its name. */
    CompletionStage<Map<String, MemberReport>> reports();

    /**
     * Says, for every subscription in the cluster, whether it would get an event published here now, and why. Nothing
     * is published and no turn is taken, but a custom selector on this member does run.
     *
     * @return the verdicts, by group, type and age
     */
    List<Verdict> explain(Notification notification, MessageProperties properties);
}
