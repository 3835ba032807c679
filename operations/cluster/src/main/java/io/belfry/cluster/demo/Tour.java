package io.belfry.cluster.demo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Polling;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Shows each promise with the commands that a user would type, and checks it against the application's journals. */
final class Tour {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int SWITCHES = 24;
    private static final int CORE_SWITCHES = 2;

    /** One line of {@code sdn:journal}. */
    private record Entry(String node, String switchId, int port) {
        String link() {
            return switchId + " " + port;
        }
    }

    private final List<KarafNode> nodes;
    private final KarafNode first;
    private final PrintStream out;

    Tour(List<KarafNode> nodes, PrintStream out) {
        this.nodes = nodes;
        this.first = nodes.get(0);
        this.out = out;
    }

    void run() {
        install();
        Map<String, String> owners = shareByKey();
        filter();
        String farSwitch = owners.keySet().stream()
                .filter(switchId -> !first.name().equals(owners.get(switchId)))
                .findFirst()
                .orElseThrow(() -> new ClusterException(first.name() + " got every switch."));
        KarafNode far = nodes.stream()
                .filter(node -> node.name().equals(owners.get(farSwitch)))
                .findFirst()
                .orElseThrow();
        overtake(far, farSwitch);
        plan();
        List<KarafNode> survivors =
                nodes.stream().filter(node -> !node.equals(far)).toList();
        loseNothing(far, survivors, owners);
        takeOver(far, survivors, owners);
        planOn(survivors);
    }

    private void install() {
        heading("1. The same SDN application runs on every node");
        out.println("   each node> feature:install belfry-examples");
        nodes.forEach(node -> node.exec("feature:install belfry-examples"));
        await(
                "every node knows all fifteen subscriptions",
                () -> nodes.stream()
                        .allMatch(
                                node -> node.json("belfry:subscriptions --json").size() == 15));
        type(first, "belfry:subscriptions");
        type(first, "belfry:keys");
        check(
                "the nodes prove to each other that they belong to the cluster, and encrypt what they send",
                nodes.stream()
                        .allMatch(node -> node.json("belfry:keys --json")
                                .required("secured")
                                .asBoolean()));
    }

    private Map<String, String> shareByKey() {
        heading("2. Repairs are shared by switch, and every audit hears everything");
        type(first, "sdn:fail --ports 1-5");
        type(nodes.get(1), "sdn:fail --ports 6-10");
        List<Entry> repairs = awaitJournal(nodes, "repair", 1, 10, SWITCHES * 10);
        Map<String, String> owners = showOwners(repairs);
        check(
                "each link was repaired once, and each switch by one node, whoever published",
                links(repairs).size() == repairs.size());
        check(
                "each node's audit heard all " + repairs.size(),
                nodes.stream()
                        .allMatch(node -> links(awaitJournal(List.of(node), "audit", 1, 10, repairs.size()))
                                .equals(links(repairs))));
        return owners;
    }

    private void filter() {
        heading("3. The pager has a filter: {\"payload\":{\"switchId\":\"core-\"}}");
        List<Entry> pages = awaitJournal(nodes, "pager", 1, 10, CORE_SWITCHES * 10);
        var unused = showOwners(pages);
        check(
                "it heard the " + pages.size() + " links of the core switches, and no other",
                pages.stream().allMatch(page -> page.switchId().startsWith("core-")));
        check("the rest were filtered where they were published", counter(first, "filtered") > 0);
    }

    private void overtake(KarafNode far, String switchId) {
        heading("4. An urgent event overtakes a backlog");
        type(far, "sdn:pause");
        type(first, "sdn:fail --ports 101-600 " + switchId);
        type(first, "sdn:fail --priority high --ports 601 " + switchId);
        awaitBacklog(far, 501);
        type(far, "sdn:resume");
        int place = awaitJournal(List.of(far), "repair", 101, 601, 501).stream()
                        .map(Entry::port)
                        .toList()
                        .indexOf(601)
                + 1;
        // The paused listener may already hold the first event.
        check("published last of 501, it was repaired as number " + place, place == 1 || place == 2);
    }

    private void plan() {
        heading("5. The topology is a replicated tree, and one route planner hears it change");
        type(first, "sdn:connect core-1 edge-01");
        type(nodes.get(1), "sdn:connect core-1 edge-02");
        type(nodes.get(2), "belfry:data-get operational /topology/core-1");
        type(first, "belfry:shards");
        KarafNode leader = awaitPlanner(nodes, List.of("core-1", "edge-01", "edge-02"));
        check(
                "the planner on the leader, " + leader.name() + ", knows the three switches, and no other was called",
                nodes.stream()
                        .allMatch(node ->
                                node.equals(leader) || node.exec("sdn:switches").isEmpty()));
    }

    private void planOn(List<KarafNode> survivors) {
        heading("8. Two of three voters keep the tree");
        type(first, "sdn:connect core-2 edge-01");
        KarafNode leader = awaitPlanner(survivors, List.of("core-1", "core-2", "edge-01", "edge-02"));
        type(leader, "sdn:switches");
    }

    /** Returns the shard's leader, once its planner knows exactly these switches. */
    private static KarafNode awaitPlanner(List<KarafNode> running, List<String> switches) {
        Predicate<KarafNode> plans = node ->
                node.json("belfry:shards --json").at("/0/leader").asText().equals(node.name())
                        && node.exec("sdn:switches").lines().toList().equals(switches);
        await("the leader's planner knows " + switches, () -> running.stream().anyMatch(plans));
        return running.stream().filter(plans).findAny().orElseThrow();
    }

    private void loseNothing(KarafNode victim, List<KarafNode> survivors, Map<String, String> owners) {
        heading("6. A node dies holding at-least-once events, and none is lost");
        int held = 50 * Collections.frequency(owners.values(), victim.name());
        type(victim, "sdn:pause");
        String command = "sdn:fail --at-least-once --ports 1001-1050";
        out.println("   " + first.name() + "> " + command);
        var receipts = CompletableFuture.supplyAsync(() -> first.exec(command));
        awaitBacklog(victim, held);
        // Under "all" no other instance takes over an audit's events, so the victim's audit must confirm them before it
        // dies.
        await(
                "only the paused repairs are unconfirmed",
                () -> journal(List.of(victim), "audit", 1001, 1050).size() == SWITCHES * 50
                        && counter(first, "unconfirmed") == held);
        out.println("   " + victim.name() + " holds " + held + " unfinished repairs, and gets SIGKILL.");
        victim.kill();
        try {
            out.print(receipts.join().indent(3));
        } catch (CompletionException e) {
            throw new ClusterException("Not every receipt was confirmed: " + e.getCause(), e);
        }
        List<Entry> repairs = journal(survivors, "repair", 1001, 1050);
        check(
                "the survivors repaired all " + SWITCHES * 50 + " links, each once",
                repairs.size() == SWITCHES * 50 && links(repairs).size() == repairs.size());
    }

    private void takeOver(KarafNode victim, List<KarafNode> survivors, Map<String, String> before) {
        heading("7. The survivors have taken over its switches");
        type(first, "belfry:members");
        type(first, "sdn:fail --ports 2001");
        Map<String, String> after = showOwners(awaitJournal(survivors, "repair", 2001, 2001, SWITCHES));
        check(
                "every switch has a node, and only those of " + victim.name() + " moved",
                before.entrySet().stream()
                        .allMatch(was -> after.containsKey(was.getKey())
                                && (was.getValue().equals(victim.name())
                                        || was.getValue().equals(after.get(was.getKey())))));
    }

    /** Prints who got which switches, and returns each switch's one node. */
    private Map<String, String> showOwners(List<Entry> entries) {
        Map<String, String> owners = new TreeMap<>();
        entries.stream()
                .collect(groupingBy(Entry::switchId, mapping(Entry::node, toSet())))
                .forEach((switchId, got) -> {
                    if (got.size() > 1) {
                        throw new ClusterException("The events of " + switchId + " were split among " + got + ".");
                    }
                    owners.put(switchId, got.iterator().next());
                });
        entries.stream()
                .collect(groupingBy(Entry::node, TreeMap::new, Collectors.toList()))
                .forEach((node, got) -> out.printf(
                        "     %s got %3d: %s%n",
                        node,
                        got.size(),
                        got.stream().map(Entry::switchId).distinct().sorted().collect(joining(" "))));
        return owners;
    }

    private static List<Entry> awaitJournal(
            List<KarafNode> nodes, String role, int firstPort, int lastPort, int count) {
        Polling.holdsWithin(
                PATIENCE, () -> journal(nodes, role, firstPort, lastPort).size() >= count);
        List<Entry> entries = journal(nodes, role, firstPort, lastPort);
        if (entries.size() != count) {
            throw new ClusterException(
                    "The " + role + " journals should hold " + count + " events, but hold " + entries.size() + ".");
        }
        return entries;
    }

    private static List<Entry> journal(List<KarafNode> nodes, String role, int firstPort, int lastPort) {
        return nodes.stream()
                .flatMap(node -> node.exec("sdn:journal " + role)
                        .lines()
                        .map(line -> line.split(" ", 2))
                        .map(words -> new Entry(node.name(), words[0], Integer.parseInt(words[1]))))
                .filter(entry -> entry.port() >= firstPort && entry.port() <= lastPort)
                .toList();
    }

    private static Set<String> links(List<Entry> entries) {
        return entries.stream().map(Entry::link).collect(toSet());
    }

    private static void awaitBacklog(KarafNode node, int events) {
        await(
                node.name() + " holds " + events + " repairs",
                () -> node.json("belfry:subscriptions --json")
                        .valueStream()
                        .anyMatch(row -> row.path("member").asText().equals(node.name())
                                && row.path("group").asText().equals("path-repair")
                                && row.path("backlog").asInt() == events));
    }

    private static long counter(KarafNode node, String word) {
        return node.json("belfry:stats --json").path(word).asLong();
    }

    private static void await(String claim, BooleanSupplier condition) {
        if (!Polling.holdsWithin(PATIENCE, condition)) {
            throw new ClusterException(
                    "This did not come to hold in " + PATIENCE.toSeconds() + " seconds: " + claim + ".");
        }
    }

    private void check(String claim, boolean holds) {
        if (!holds) {
            throw new ClusterException("This did not hold: " + claim + ".");
        }
        out.println("   ok: " + claim);
    }

    private void heading(String text) {
        out.println("\n" + text + "\n");
    }

    private void type(KarafNode node, String command) {
        out.println("   " + node.name() + "> " + command);
        out.print(node.exec(command).indent(3));
    }
}
