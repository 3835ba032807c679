package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.KarafNode;
import io.belfry.provider.amqp.TestBroker;

/** Changes a node's provider as an operator would. */
final class Providers {
    private Providers() {}

    static void swap(KarafNode node, String from, String to) {
        node.exec("feature:install belfry-" + to);
        node.exec("feature:uninstall belfry-" + from);
    }

    static void configureAmqp(KarafNode node, String password) {
        node.exec(String.join(
                "; ",
                "config:edit io.belfry.amqp",
                "config:property-set uri " + quote(TestBroker.shared().uri()),
                "config:property-set username " + TestBroker.USER,
                "config:property-set password " + quote(password),
                "config:update"));
    }

    /** Waits until every node is on the provider and reaches the others. */
    static void awaitAllOn(String provider) {
        SharedNodes.eventually()
                .untilAsserted(() -> assertThat(SharedNodes.all()).allSatisfy(node -> {
                    JsonNode members = node.json("belfry:members --json");
                    assertThat(members.findValuesAsText("provider")).containsExactly(provider);
                    assertThat(members.findValuesAsText("reachable")).containsExactly("true", "true", "true");
                }));
    }
}
