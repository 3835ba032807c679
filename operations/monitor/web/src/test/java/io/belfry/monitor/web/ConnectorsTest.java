package io.belfry.monitor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The routes on a node that is part of a controller. */
class ConnectorsTest extends MonitorFixture {
    @Test
    void aMemberIsNotReadyBeforeItsConnectorsAre() {
        parts.add(new Bridge(true, Map.of(), List.of()));
        assertThat(send("GET", "/belfry/ready", null, "").statusCode()).isEqualTo(200);

        parts.add(new Bridge(false, Map.of(), List.of()));

        assertThat(send("GET", "/belfry/ready", null, "").statusCode()).isEqualTo(503);
    }

    @Test
    void aConnectorsCountersAreMetrics() {
        parts.add(new Bridge(true, Map.of("fans:stalled", Map.of("sent", 3L)), List.of()));

        assertThat(get("/belfry/metrics").body())
                .contains("belfry_connector_events_total{member=\"node-1\",outcome=\"sent\",type=\"fans:stalled\"} 3");
    }

    @Test
    void karafsStockLoginOpensNothingThoughItsRealmTakesIt() {
        var answer = send("GET", "/belfry/status.json", "karaf:karaf", "");

        assertThat(answer.statusCode()).isEqualTo(401);
        assertThat(answer.body()).contains("stock login");
    }
}
