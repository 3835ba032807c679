package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.model.internal.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportsTest extends OnTwoMembers {
    @Test
    void membersSaysWhoIsReachable() throws Exception {
        cluster.node(2).crash();

        assertThat(console.rows("belfry:members --json"))
                .map(row -> row.get("name") + " " + row.get("reachable"))
                .containsExactly("node-1 true", "node-2 false");
        assertThat(console.run("belfry:members"))
                .containsPattern("node-2 +. unreachable")
                .contains("Provider: ");
        assertThat(console.run("belfry:members --no-format").lines()).hasSize(2);
    }

    @Test
    void subscriptionsShowsAnotherMembersFiguresWithDropsByReason() throws Exception {
        var filter = NotificationFilter.builder().publisherId("node").build();
        spread(applicationOn(2, "audit").filter(filter).to(event -> {
            if (event.payload().get("n").toString().equals("1")) {
                throw new IllegalStateException("planted");
            }
        }));
        writeEvents(3);
        console.run("belfry:publish --file events.jsonl");
        cluster.settle();

        assertThat(console.run("belfry:subscriptions --json"))
                .contains("\"member\":\"node-2\",\"group\":\"audit\",\"type\":\"t\",\"policy\":\"all\"")
                .contains("\"backlog\":0,\"delivered\":2,\"dropped\":1,\"drops\":{\"dropped.listener-failed\":1}")
                .contains("\"filter\":{\"publisher_id\":\"node\"}");
    }

    @Test
    void subscriptionsMarksAConflictAndAnUnreachableMember() throws Exception {
        String id = spread(applicationOn(2, "audit").to(event -> {}));
        String newer = console.run("belfry:subscribe --out f --group audit --policy one t");
        cluster.partition(2);

        assertThat(console.run("belfry:subscriptions --no-format").lines())
                .containsExactly(
                        "audit\tt\tall\tnode-2\t-\t-\t-\tunreachable\t" + id,
                        "audit\tt\tone\tnode-1\t0\t0\t0\tconflict: the group follows all\t" + newer);
    }

    @Test
    void aPipeThatNobodyReadsIsMarkedSlowAndCanStillBeUnsubscribed() throws Exception {
        cluster.node(1).set("slow.after.millis", 100);
        new ProcessBuilder("mkfifo", folder.resolve("pipe").toString()).start().waitFor();
        String id = console.run("belfry:subscribe --out pipe --capacity 16 t");
        writeEvents(10_000);

        assertThat(console.run("belfry:publish --file events.jsonl")).contains("Copies dropped: ");

        await().untilAsserted(() ->
                assertThat(console.run("belfry:subscriptions --no-format")).containsPattern("\tslow(, blocked)?\t"));
        console.run("belfry:unsubscribe " + id);
        cluster.settle();
    }

    @Test
    void statsGivesEveryCounterAndSaysWhoDidNotAnswer() throws Exception {
        console.run("belfry:publish t '{}'");
        cluster.node(2).crash();

        String own = console.run("belfry:stats --json");
        assertThat(own).startsWith("{\"published\":1,\"unheard\":1,");
        assertThat((Map<?, ?>) Json.parse(own)).hasSize(Counter.values().length);
        assertThat(console.run("belfry:stats --cluster --json"))
                .startsWith("{\"node-1\":{\"published\":1,")
                .endsWith("\"node-2\":null}");
        var table = console.capture("belfry:stats --cluster --no-format");
        assertThat(table.out()).startsWith("published\t1\t-\t1");
        assertThat(table.err()).contains("No answer from node-2.");
    }

    @Test
    void explainGivesEachSubscriptionItsCauseAndPublishesNothing() throws Exception {
        console.run("belfry:subscribe --out f --group a t");
        console.run("belfry:subscribe --out f --group b other");
        console.run("belfry:subscribe --out f --group c --filter '{\"payload\":{\"/n\":\"1$\"}}' t");
        spread(applicationOn(2, "d").selector(Selectors.local()).to(event -> {}));
        writeEvents(2);

        assertThat(console.rows("belfry:explain --json t '{\"n\":7}'"))
                .map(row -> row.get("group") + " " + row.get("cause"))
                .containsExactly("a chosen", "b type", "c filter", "d policy");
        assertThat(console.run("belfry:explain --file events.jsonl --event 2"))
                .endsWith("2 of 4 subscriptions would get event 2 of the file, of type t.");
        console.assertFails("belfry:explain --file events.jsonl --event 3", "holds 2 events");
        assertThat(published()).isZero();
    }
}
