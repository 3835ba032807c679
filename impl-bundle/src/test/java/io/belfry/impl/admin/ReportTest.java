package io.belfry.impl.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.delivery.SubscriptionFigures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Members of two releases survey each other while a cluster is upgraded. */
class ReportTest {
    private static final Map<Counter, Long> COUNTERS = Map.of(Counter.PUBLISHED, 12L);
    private static final MemberFigures REPORT = new MemberFigures(
            COUNTERS,
            Map.of(7L, new SubscriptionFigures(3, 9, Map.of(), true)),
            Optional.of("1.2.0"),
            List.of(),
            Map.of(7L, 40L));

    /** The same member's report, as a release without versions, links and blockages writes it. */
    private static final byte[] EARLIER = new FrameWriter()
            .counts(COUNTERS)
            .number(1)
            .number(7)
            .number(3)
            .number(9)
            .counts(Map.of())
            .flag(true)
            .toByteArray();

    @Test
    void anEarlierReleasesReportIsReadWithoutWhatItLacks() {
        MemberFigures read = MemberFigures.read(new FrameReader(EARLIER));

        assertThat(read)
                .isEqualTo(new MemberFigures(COUNTERS, REPORT.accounts(), Optional.empty(), List.of(), Map.of()));
        assertThat(read.account(7).blockedFor()).isEmpty();
    }

    @Test
    void anEarlierReleaseFindsAllThatItKnowsAtTheStart() {
        assertThat(REPORT.write(new FrameWriter()).toByteArray()).startsWith(EARLIER);
    }

    @Test
    void whatALaterReleaseAppendsIsPassedOver() {
        MemberFigures read = MemberFigures.read(
                new FrameReader(REPORT.write(new FrameWriter()).text("more").toByteArray()));

        assertThat(read).isEqualTo(REPORT);
        assertThat(read.account(7).blockedFor()).contains(Duration.ofSeconds(40));
    }
}
