package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.publish;
import static io.belfry.itests.SharedNodes.settle;
import static io.belfry.itests.SharedNodes.total;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNodes.class)
@Tag("every-provider")
class FiltersAndPrioritiesIT {
    @Test
    void onlyTheEventsThatPassAFilterLeaveThePublishingNode() {
        var listener = ProbeListener.ofKeys(2, "key-7$");
        long envelopesBefore = total("envelopes.sent");

        publish(1, 0, 300);
        settle();

        assertThat(listener.heard()).containsExactly(7, 107, 207);
        assertThat(total("envelopes.sent") - envelopesBefore).isEqualTo(3);
    }

    @Test
    void highOvertakesABacklogOnAnotherNodeAndLowStillAdvances() {
        var listener = ProbeListener.blockedOn(2, "g", "all");
        publish(1, 0, 5000);
        node(1).exec("probe:publish --priority LOW 5000 10");
        node(1).exec("probe:publish --priority HIGH 6000 1");
        eventually().until(() -> listener.account().path("backlog").asInt() == 5011);

        node(2).exec("probe:release");
        settle();

        List<Integer> heard = listener.heard();
        assertThat(heard).hasSize(5011);
        // The blocked listener already held one event.
        assertThat(heard.indexOf(6000)).isEqualTo(1);
        assertThat(heard.indexOf(5009)).isBetween(100, 200);
    }
}
