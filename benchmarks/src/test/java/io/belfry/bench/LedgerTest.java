package io.belfry.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.sqs.MessageChecker;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final MessageChecker ledger = new MessageChecker();
    private final List<String> bodies = ledger.issue(3);

    @Test
    void eventsMayComeInAnyOrderAndTheRestAreOutstanding() {
        ledger.settle(List.of(bodies.get(2), bodies.get(0)));

        assertThat(ledger.outstanding()).isEqualTo(1);
    }

    @Test
    void aRepeatFails() {
        assertThatThrownBy(() -> ledger.settle(List.of(bodies.get(1), bodies.get(1))))
                .hasMessageContaining("event 1 twice");
    }

    @Test
    void aChangedOrUnpublishedEventFails() {
        assertThatThrownBy(() -> ledger.settle(List.of(new PortStats(1, "", 0, 0, 0, 0, "").toText())))
                .hasMessageContaining("nobody published");
        assertThatThrownBy(() -> ledger.settle(List.of(NetworkEvent.numbered(3).toText())))
                .hasMessageContaining("nobody published");
    }
}
