package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Receipt;
import io.belfry.mdsal.BridgeReport.State;
import io.belfry.testkit.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;

/** Three controllers in this JVM, for the tests that extend it. */
abstract class Controllers {
    TestCluster cluster;
    final List<Controller> all = new ArrayList<>();
    Controller one;
    Controller two;
    Controller three;

    @AfterEach
    void stop() {
        all.forEach(Controller::close);
        cluster.close();
    }

    /** Starts them with one rule for {@code fans:stalled}, and further parts of it as keys and values. */
    void start(String... parts) {
        start(Map.of(), 65_536, service -> service, rule(parts));
    }

    void start(
            Map<String, ?> broker,
            int queueDepth,
            UnaryOperator<DOMNotificationService> wrapping,
            Map<String, String> bridge) {
        cluster = TestCluster.of(3, broker);
        IntStream.rangeClosed(1, 3).forEach(n -> all.add(new Controller(cluster, n, queueDepth, wrapping)));
        all.forEach(controller -> controller.bridge.configure(bridge));
        one = all.get(0);
        two = all.get(1);
        three = all.get(2);
    }

    static Map<String, String> rule(String... parts) {
        Map<String, String> settings = new HashMap<>(Map.of("rule.fans.types", Fans.STALLED));
        for (int i = 0; i < parts.length; i += 2) {
            settings.put("rule.fans." + parts[i], parts[i + 1]);
        }
        return settings;
    }

    /** Returns once what any controller publishes can reach these. */
    void listenOn(Controller... controllers) {
        List.of(controllers).forEach(Controller::listen);
        awaitBridged(controllers);
    }

    void awaitBridged(Controller... listening) {
        List.of(listening).forEach(controller -> awaitIn(controller, State.ACTIVE));
        all.forEach(controller -> awaitOut(controller, State.ACTIVE));
    }

    void awaitIn(Controller controller, State state) {
        cluster.await(
                "the way in to be " + state,
                () -> controller
                        .row(Fans.STALLED)
                        .filter(row -> row.in() == state)
                        .isPresent());
    }

    void awaitOut(Controller controller, State state) {
        cluster.await(
                "the way out to be " + state,
                () -> controller
                        .row(Fans.STALLED)
                        .filter(row -> row.out() == state)
                        .isPresent());
    }

    /** Waits until Belfry holds nothing, and MD-SAL has delivered what the bridge gave it. */
    void settle() {
        cluster.settle();
        for (Controller controller : all) {
            cluster.await(
                    "MD-SAL to deliver",
                    () -> controller.heard.stream()
                                    .filter(Republished.class::isInstance)
                                    .count()
                            == controller.count(BridgeCounter.REPUBLISHED));
        }
        cluster.settle();
    }

    static void publish(Controller controller, int from, int count) {
        numbers(from, count).forEach(tray -> controller.publish(Fans.stalled(tray)));
    }

    static CompletionStage<Receipt> publishInBelfry(Controller controller, Map<String, ?> payload) {
        return controller
                .node
                .broker()
                .publish(
                        JsonNotification.of(Fans.STALLED, payload),
                        MessageProperties.builder()
                                .guarantee(Guarantee.AT_LEAST_ONCE)
                                .build());
    }

    static List<Integer> numbers(int from, int count) {
        return IntStream.range(from, from + count).boxed().toList();
    }
}
