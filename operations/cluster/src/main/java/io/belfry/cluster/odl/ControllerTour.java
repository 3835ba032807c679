package io.belfry.cluster.odl;

import static io.belfry.cluster.NodeConsole.quote;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Polling;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code bin/odl demo} shows and checks. Who owns a device is always OpenDaylight's word, and never Belfry's. */
final class ControllerTour {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final String CHANGES = "mdsal.change.devices";

    private final List<KarafNode> living;
    private final SimulatedDevices devices;
    private final PrintStream out;
    private final Instant start = Instant.now();
    private int jobs;

    ControllerTour(List<KarafNode> nodes, SimulatedDevices devices, PrintStream out) {
        living = new ArrayList<>(nodes);
        this.devices = devices;
        this.out = out;
    }

    void run() {
        setUp();

        out.println("\n1. Ten devices are mounted, each with one RESTCONF write.");
        devices.ids().forEach(id -> devices.mount(restconf(), id));
        Map<String, KarafNode> owners = awaitOwners();
        devices.ids().forEach(id -> requireOneRecord(id, "created"));
        out.println("   Each is one record in the topic, without its password:\n   "
                + changesOf("device-1").get(0));
        out.println("   Their sessions: " + count(owners));

        KarafNode victim = ownerOfMost(owners);
        List<String> moving = devices.ids().stream()
                .filter(id -> victim.equals(owners.get(id)))
                .toList();
        out.println("\n2. Their notifications reach the controllers that do not have their sessions.");
        awaitNotifications(owners, Set.of());

        out.println("\n3. An event for a device goes to its owner, under owner:/node-id.");
        sendJobs(owners);

        Set<String> early = heardSoFar();
        await("the topic to keep what has been heard", () -> replayed().containsAll(early));
        out.println("\n4. " + victim.name() + ", which owns " + moving.size() + " of them, is killed.");
        victim.kill();
        living.remove(victim);
        Map<String, KarafNode> successors = awaitOwners();
        out.println("   Their sessions: " + count(successors));
        awaitNotifications(successors, heardSoFar());
        sendJobs(successors);
        writeAgain();

        out.println("\n5. The notifications so far are replayed over HTTP, with OpenDaylight's own login.");
        Set<String> all = heardSoFar().stream()
                .filter(id -> early.contains(id) || !isFrom(victim, id))
                .collect(Collectors.toSet());
        await("the replay to have them all", () -> replayed().containsAll(all));
        // Again, now that a second copy would have had time to come.
        devices.ids().forEach(id -> requireOneRecord(id, "created"));
        requireOneRecord("device-10", "deleted");
        out.println("   All " + all.size() + " are there, " + early.size() + " of them from before the kill.");
    }

    private void setUp() {
        out.println("Belfry has taken its members from OpenDaylight: "
                + first().json("belfry:members --json").findValuesAsText("name"));
        for (KarafNode node : living) {
            node.exec(
                    "config:edit io.belfry.mdsal; config:property-set rule.devices.path "
                            + quote(Restconf.DEVICES.replace("/rests/data", "") + "/node=*")
                            + "; config:property-set rule.alarms.devices '*'; config:property-set rule.alarms.stream NETCONF; config:update");
            node.exec("belfry:subscribe --policy all --out "
                    + quote(node.folder().resolve("heard.jsonl")) + " 'mdsal.device.*'");
            node.exec("belfry:subscribe --group jobs --policy owner:/node-id --out "
                    + quote(node.folder().resolve("jobs.jsonl")) + " device.job");
        }
        first().exec("belfry:topic-create --replay 3600 alarms; belfry:topic-bind alarms 'mdsal.device.*'");
        first().exec("belfry:topic-create --replay 3600 changes; belfry:topic-bind changes " + CHANGES);
        awaitPublisher();
    }

    /** Waits until a living controller has told the present state. */
    private void awaitPublisher() {
        Set<String> names = living.stream().map(KarafNode::name).collect(Collectors.toSet());
        await(
                "a controller to publish the datastore's changes",
                () -> read("changes").stream()
                        .anyMatch(event -> names.contains(
                                        event.path("publisher_id").asText())
                                && event.at("/payload/operation").asText().equals("synced")));
    }

    private Map<String, KarafNode> awaitOwners() {
        Map<String, KarafNode> owners = new HashMap<>();
        for (String id : devices.ids()) {
            await(id + " to be connected", () -> {
                SimulatedDevices.ownerOf(id, restconf(), living).ifPresent(owner -> owners.put(id, owner));
                return owners.containsKey(id);
            });
        }
        return owners;
    }

    private void awaitNotifications(Map<String, KarafNode> owners, Set<String> old) {
        owners.forEach((id, owner) -> living.forEach(node -> await(
                node.name() + " to hear " + id,
                () -> lines(node, "heard.jsonl").stream()
                        .anyMatch(event -> !old.contains(idOf(event))
                                && event.at("/payload/node-id").asText().equals(id)
                                && event.path("publisher_id").asText().equals(owner.name())
                                && event.at("/payload/data/tray").asInt() == 3))));
        out.println("   Each of the " + living.size() + " controllers hears all ten devices.");
    }

    private void sendJobs(Map<String, KarafNode> owners) {
        owners.forEach((id, owner) -> {
            int job = ++jobs;
            KarafNode sender = living.get((living.indexOf(owner) + 1) % living.size());
            sender.exec("belfry:publish --guarantee at-least-once device.job "
                    + quote("{\"node-id\":\"" + id + "\",\"job\":" + job + "}"));
            await("the job for " + id, () -> !hearersOf(job).isEmpty());
            require(
                    hearersOf(job).equals(List.of(owner.name())),
                    "The job for " + id + " went to " + hearersOf(job) + ", and its owner is " + owner.name());
        });
        out.println(
                "   Ten events, each published on another controller, reached their devices' owners and nobody else.");
    }

    private void writeAgain() {
        awaitPublisher();
        List<String> told = read("changes").stream()
                .map(event -> event.at("/payload/operation").asText())
                .toList();
        if (told.lastIndexOf("gap") > 0) {
            require(
                    told.subList(told.lastIndexOf("gap"), told.size()).stream()
                                    .filter("present"::equals)
                                    .count()
                            == devices.ids().size(),
                    "The gap was not followed by the present state: " + told);
            out.println(
                    "   It was also publishing the changes, so its successor told of a gap, and then the ten devices' present state.");
        }
        restconf().call("DELETE", Restconf.DEVICES + "/node=device-10", "");
        requireOneRecord("device-10", "deleted");
        out.println("   A further write is one record too.");
    }

    private void requireOneRecord(String id, String operation) {
        await(
                "the record of " + id,
                () -> changesOf(id).stream()
                        .anyMatch(change -> change.path("operation").asText().equals(operation)));
        List<String> states = living.stream()
                .map(node -> node.json("belfry:mdsal --json").at("/types/0/out").asText())
                .toList();
        require(
                Collections.frequency(states, "active") == 1,
                "Not exactly one controller publishes the changes: " + states);
        List<JsonNode> records = changesOf(id).stream()
                .filter(change -> change.path("operation").asText().equals(operation))
                .toList();
        require(records.size() == 1, "One write gave " + records);
        require(!read("changes").toString().contains(devices.password()), "The topic holds the password of a device.");
    }

    private List<JsonNode> changesOf(String id) {
        return read("changes").stream()
                .map(event -> event.path("payload"))
                .filter(change -> change.at("/keys/node-id").asText().equals(id))
                .toList();
    }

    private List<String> hearersOf(int job) {
        return living.stream()
                .flatMap(node -> lines(node, "jobs.jsonl").stream()
                        .filter(event -> event.at("/payload/job").asInt() == job)
                        .map(event -> node.name()))
                .toList();
    }

    private Set<String> heardSoFar() {
        return heard().map(ControllerTour::idOf).collect(Collectors.toSet());
    }

    /** What a killed controller had yet to see confirmed may have reached a listener, and not the topic. */
    private boolean isFrom(KarafNode node, String id) {
        return heard().anyMatch(event ->
                idOf(event).equals(id) && event.path("publisher_id").asText().equals(node.name()));
    }

    private Stream<JsonNode> heard() {
        return living.stream().flatMap(node -> lines(node, "heard.jsonl").stream());
    }

    private Set<String> replayed() {
        return read("alarms").stream().map(ControllerTour::idOf).collect(Collectors.toSet());
    }

    private List<JsonNode> read(String topic) {
        return restconf()
                .call(
                        "GET",
                        "/belfry/topics/" + topic + "/stream?start-time=" + start + "&stop-time=" + Instant.now(),
                        "")
                .lines()
                .filter(line -> line.startsWith("data:{") || line.startsWith("data: {"))
                .map(line -> Restconf.parse(line.substring("data:".length())))
                .filter(event -> event.has("event_type"))
                .toList();
    }

    private static List<JsonNode> lines(KarafNode node, String name) {
        Path file = node.folder().resolve(name);
        try {
            String text = Files.readString(file);
            return text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .map(Restconf::parse)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String idOf(JsonNode event) {
        return event.required("metadata").required("message_id").asText();
    }

    private KarafNode ownerOfMost(Map<String, KarafNode> owners) {
        return Collections.max(living, Comparator.comparingInt(node -> Collections.frequency(owners.values(), node)));
    }

    private static Map<String, Long> count(Map<String, KarafNode> owners) {
        return owners.values().stream()
                .collect(Collectors.groupingBy(KarafNode::name, TreeMap::new, Collectors.counting()));
    }

    private KarafNode first() {
        return living.get(0);
    }

    private Restconf restconf() {
        return new Restconf(first());
    }

    /** A request that fails meanwhile, as while a shard has no leader, is tried again. */
    private static void await(String what, BooleanSupplier condition) {
        var failure = new AtomicReference<>("");
        boolean held = Polling.holdsWithin(PATIENCE, () -> {
            try {
                return condition.getAsBoolean();
            } catch (ClusterException e) {
                failure.set(" " + e.getMessage());
                return false;
            }
        });
        require(held, "It waited in vain for " + what + "." + failure.get());
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ClusterException(otherwise);
        }
    }
}
