package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import io.belfry.shell.output.ProgressPrinter;
import io.belfry.shell.publishing.PublishRun;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PublishTest extends OnTwoMembers {
    private final List<Event<JsonNotification>> heard = Collections.synchronizedList(new ArrayList<>());

    @Test
    void aFileLongerThanTheWindowIsConfirmedInOrderBeforeTheCommandReturns() throws Exception {
        spread(applicationOn(2, "audit").toEvents(heard::add));
        writeEvents(5000, "{\"event_type\":\"other\",\"payload\":{}}");

        assertThat(console.run("belfry:publish --guarantee AT-LEAST-ONCE --file events.jsonl"))
                .isEqualTo("Published 5,001 events. Nobody listened to 1.");

        assertThat(heard)
                .map(event -> ((Number) event.payload().get("n")).intValue())
                .isEqualTo(IntStream.range(0, 5000).boxed().toList());
    }

    @Test
    void anEntryKeepsItsOwnFieldsButAnExplicitPriorityWins() throws Exception {
        spread(applicationOn(2, "audit").toEvents(heard::add));
        writeEvents(0, """
                {"event_type":"t","payload":{},"priority":"low","publisher_id":"topo","context":{"user":"u"}}""");

        console.run("belfry:publish --guarantee at-least-once --file events.jsonl");
        console.run("belfry:publish --guarantee at-least-once --priority High --file events.jsonl");

        assertThat(heard).map(Event::priority).containsExactly(Priority.LOW, Priority.HIGH);
        assertThat(heard.get(1).publisherId()).isEqualTo("topo");
        assertThat(heard.get(1).context()).isEqualTo(Map.of("user", "u"));
    }

    @Test
    void badInputPublishesNothing() throws Exception {
        String large = "{\"text\":\"" + "x".repeat(5000) + "\"}";
        String deep = "{\"a\":".repeat(70) + "1" + "}".repeat(70);
        Map<String, String> causes = Map.of("7", "object", "{\"a\":}", "column", large, "4096", deep, "64");
        for (String payload : causes.keySet()) {
            writeEvents(11, "{\"event_type\":\"t\",\"payload\":" + payload + "}");

            console.assertFails(
                    "belfry:publish --file events.jsonl",
                    "events.jsonl line 12: ",
                    causes.get(payload),
                    ". Nothing was published.");
            console.assertFails("belfry:publish t '" + payload + "'", causes.get(payload));
        }
        console.assertFails("belfry:publish --file .", "it is a folder");
        console.assertFails("belfry:publish --file events.jsonl t '{}'", "either --file F, or TYPE and JSON");
        console.assertFails("belfry:publish t", "either --file F, or TYPE and JSON");

        assertThat(published()).isZero();
    }

    @Test
    void aPipeIsRefusedWithoutBeingOpened() throws Exception {
        new ProcessBuilder("mkfifo", folder.resolve("pipe").toString()).start().waitFor();

        console.assertFails("belfry:publish --file pipe", "it is a pipe", "Nothing was published.");
    }

    @Test
    void aFileThatHearsItsOwnEventsIsPublishedOnce() throws Exception {
        writeEvents(5000);
        console.run("belfry:subscribe --out events.jsonl t");

        assertThat(console.run("belfry:publish --guarantee at-least-once --file events.jsonl"))
                .isEqualTo("Published 5,000 events.");
        assertThat(Files.readAllLines(folder.resolve("events.jsonl"))).hasSize(10_000);
    }

    @Test
    void theSummaryCountsWhatUnreachableInstancesMissed() throws Exception {
        spread(applicationOn(2, "audit").toEvents(heard::add));
        cluster.partition(2);

        assertThat(console.run("belfry:publish t '{}'"))
                .isEqualTo("Published 1 event. Copies missed by unreachable instances: 1.");
    }

    @Test
    void anAtLeastOnceEventThatWaitedInVainForAGroupFailsIt() {
        cluster.node(1).set("absence.limit.millis", 3000);
        var only = applicationOn(1, "billing").selector(Selectors.one()).toEvents(heard::add);
        spread(only);
        only.close();

        console.assertFails(
                "belfry:publish --guarantee at-least-once t '{}'", "the group \"billing\", which has ended");
    }

    @Test
    void whenReceiptsFailItNamesWhoDidNotConfirmAndGivesUp() throws Exception {
        String id = spread(applicationOn(2, "audit").toEvents(heard::add));
        cluster.node(1).set("receipt.deadline.millis", 200);
        cluster.node(2).freeze();
        writeEvents(20_000);

        console.assertFails(
                "belfry:publish --guarantee at-least-once --file events.jsonl",
                "Gave up. Published the first",
                "Not confirmed by " + id + " (group audit on node-2).");
        assertThat(published()).isLessThan(5000);
    }

    @Test
    void anInterruptStopsItAndSaysHowFarItGot() throws Exception {
        spread(applicationOn(2, "audit").toEvents(heard::add));
        cluster.node(2).freeze();
        writeEvents(5000);
        var publication = new PublishRun(
                cluster.node(1).broker(), cluster.node(1).view(), Optional.empty(), Guarantee.AT_LEAST_ONCE);
        var progress = new ProgressPrinter(System.err, false, () -> 0);
        var command = new FutureTask<>(() -> publication.publish(folder.resolve("events.jsonl"), progress));
        Thread thread = new Thread(command);
        thread.start();
        await().until(() -> published() == 2048);

        thread.interrupt();

        assertThatThrownBy(command::get)
                .hasMessageContaining("Interrupted. Published the first 2,048 of 5,000 events.");
    }
}
