package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.api.JsonNotification;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SubscribeTest extends OnTwoMembers {
    @Test
    void whatAnotherMemberPublishesAfterTheIdIsPrintedReachesTheFile() throws Exception {
        String id = console.run("belfry:subscribe --out heard.jsonl --policy All 'link.*'");

        cluster.node(2).broker().publish(JsonNotification.of("link.down", Map.of("site", "Zürich")));
        cluster.settle();

        assertThat(Files.readAllLines(folder.resolve("heard.jsonl")))
                .singleElement()
                .asString()
                .contains("\"event_type\":\"link.down\",\"publisher_id\":\"node-2\"", "{\"site\":\"Zürich\"}");
        assertThat(console.rows("belfry:subscriptions --json"))
                .map(row -> row.get("id"))
                .containsExactly(id);
    }

    @Test
    void withoutAGroupEachIsAGroupOfItsOwn() throws Exception {
        console.run("belfry:subscribe --out heard.jsonl --policy one t");
        console.run("belfry:subscribe --out heard.jsonl --policy one t");

        console.run("belfry:publish --guarantee at-least-once t '{}'");

        assertThat(Files.readAllLines(folder.resolve("heard.jsonl"))).hasSize(2);
    }

    @Test
    void claimedKeysReachTheFileAndAreListedUntilTheyAreReleased() throws Exception {
        String id = console.run("belfry:subscribe --out heard.jsonl --group ports --policy owner:/id --latest /id t");

        console.run("belfry:claim " + id + " openflow:1 7 007 1.50 '08'");
        console.run("belfry:release " + id + " openflow:1");
        console.run("belfry:publish --guarantee at-least-once t '{\"id\":7}'");

        assertThat(Files.readAllLines(folder.resolve("heard.jsonl"))).hasSize(1);
        assertThat(console.rows("belfry:claims --json ports"))
                .map(row -> row.get("key"))
                .containsExactly("007", "08", "1.50", "7");
        assertThat(console.run("belfry:owners")).contains("ports", "owner:/id", id + "=4");
        console.assertFails("belfry:claim " + id + " " + "x".repeat(257), "256 bytes");
        console.assertFails("belfry:claim " + id + " [a]", "not quoted");
        console.assertFails("belfry:claims prots", "No group prots");
        console.assertFails("belfry:claim node-9:1 a", "There is no subscription");
        console.assertFails("belfry:claim " + console.run("belfry:subscribe --out f t") + " a", "owner:/pointer");
        console.assertFails("belfry:subscribe --out f --policy exclusive t", "belfry-data");
        console.assertFails("belfry:subscribe --out f --latest id t", "starts with /");
    }

    @Test
    void aFailedSubscribeLeavesNothingBehind() throws Exception {
        console.assertFails("belfry:subscribe --out f --policy everyone t", "\"everyone\" is not a policy");
        console.assertFails("belfry:subscribe --out f --overflow spill t", "wait, drop-oldest, drop-newest");
        console.assertFails("belfry:subscribe --out f --capacity 0 t", "--capacity");
        console.assertFails("belfry:subscribe --out f --capacity 10k t", "from 1 to 4194304");
        console.assertFails("belfry:subscribe --out f 'a,b'", "cannot be a list");
        console.assertFails("belfry:subscribe --out f --filter '\"event_type\":t' t", "single quotes");
        console.assertFails("belfry:subscribe --out f --filter '{\"payload\":{\"a\":\"(?=b)\"}}' t", "payload");
        console.assertFails("belfry:subscribe --out f --filter '{\"colour\":\"red\"}' t", "colour");
        console.assertFails("belfry:subscribe --out f --filter {\"event_type\":\"t\"} t", "not quoted");
        console.assertFails("belfry:subscribe --out f 'a*b'", "*");
        console.assertFails("belfry:subscribe --out missing/f t", "Cannot write to", "no such file or folder");
        console.assertFails("belfry:subscribe --out . t", "Cannot write to");

        assertThat(folder).isEmptyDirectory();
        assertThat(console.rows("belfry:subscriptions --json")).isEmpty();
    }

    @Test
    void unsubscribeEndsOnlyWhatThisConsoleMade() throws Exception {
        String mine = console.run("belfry:subscribe --out heard.jsonl t");
        String applications = spread(applicationOn(1, "audit").to(event -> {}));
        String remote = spread(applicationOn(2, "audit").to(event -> {}));

        assertThat(console.run("belfry:unsubscribe " + mine)).isEmpty();

        console.assertFails("belfry:unsubscribe " + mine, "There is no subscription " + mine);
        console.assertFails("belfry:unsubscribe " + applications, "belongs to an application (group audit)");
        console.assertFails("belfry:unsubscribe " + remote, "belongs to the member node-2");
        assertThat(console.rows("belfry:subscriptions --json")).hasSize(2);
    }

    @Test
    void theExampleInUnsubscribesHelpWorks() throws Exception {
        console.run("id = (belfry:subscribe --out audit.jsonl '*'); belfry:unsubscribe $id");

        assertThat(folder.resolve("audit.jsonl")).exists();
        assertThat(subscriptions.ids()).isEmpty();
    }

    @Test
    void tailPrintsTheClustersEventsAsInertTextAndThenLeaves() throws Exception {
        var tail = new FutureTask<>(() -> console.run("belfry:tail --count 2"));
        new Thread(tail).start();
        await().until(() -> cluster.node(2).view().members().get(0).subscriptions() == 1);

        for (String text : List.of("\033[2J", "\u009b2J", "one too many")) {
            cluster.node(2).broker().publish(JsonNotification.of("t", Map.of("text", text)));
        }

        assertThat(tail.get().lines()).hasSize(2).allMatch(line -> line.matches("[ -~]+2J[ -~]+"));
        assertThat(console.rows("belfry:subscriptions --json")).isEmpty();
    }

    @Test
    void aTailEndsWhenTheBrokerGoes() {
        var tail = new FutureTask<>(() -> console.run("belfry:tail"));
        new Thread(tail).start();
        await().until(() -> subscriptions.ids().size() == 1);

        subscriptions.close();

        assertThatThrownBy(tail::get).hasMessageContaining("broker stopped");
    }
}
