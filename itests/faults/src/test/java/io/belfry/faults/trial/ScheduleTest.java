package io.belfry.faults.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final List<Fault> ALL = List.of(Fault.values());

    @Test
    void aSeedGivesTheSameTurnsEveryTimeAndAnotherSeedOthers() {
        assertThat(turns(7, ALL)).isEqualTo(turns(7, ALL)).isNotEqualTo(turns(8, ALL));
    }

    @Test
    void eachFaultComesOnceBeforeAnyComesTwice() {
        assertThat(turns(7, ALL)).map(Schedule.Turn::fault).containsExactlyInAnyOrderElementsOf(ALL);
    }

    @Test
    void aBackdropIsOneOfTheAllowedFaults() {
        Schedule schedule = new Schedule(7, List.of(Fault.KILL_ONE, Fault.BRIDGE));

        assertThat(Stream.generate(schedule::next).limit(50).flatMap(turn -> turn.backdrop().stream()))
                .containsOnly(Fault.BRIDGE);
    }

    private static List<Schedule.Turn> turns(long seed, List<Fault> faults) {
        return Stream.generate(new Schedule(seed, faults)::next)
                .limit(faults.size())
                .toList();
    }
}
