package io.belfry.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.report.BenchReport;
import io.belfry.bench.report.FigureRow;
import io.belfry.bench.report.FiguresPage;
import io.belfry.bench.scenarios.NamedSystem;
import io.belfry.bench.scenarios.RemoteFlood;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportTest {
    private static final NamedSystem<RemoteSystem> BELFRY = new NamedSystem<>("belfry", RemoteSystem.class);
    private static final NamedSystem<RemoteSystem> PEER = new NamedSystem<>("peer", RemoteSystem.class);
    private static final RemoteFlood PLAIN = new RemoteFlood("plain", Optional.empty(), List.of(BELFRY, PEER));
    private static final RemoteFlood SAFE = new RemoteFlood("safe", Optional.of("plain"), List.of(BELFRY));

    private final BenchReport report = new BenchReport(List.of(
            new FigureRow(PLAIN, BELFRY, "plain", "events/s", List.of(9_000.0, 1_000.0, 4_000.0)),
            new FigureRow(PLAIN, BELFRY, "allocation-plain", "bytes/event", List.of(56.25)),
            new FigureRow(PLAIN, PEER, "plain", "events/s", List.of(1_500.0, 2_500.0)),
            new FigureRow(SAFE, BELFRY, "safe", "events/s", List.of(1_000.0))));

    @Test
    void theTableHasMediansSpreadsAndRatios() {
        assertThat(report.table()).isEqualTo("""
                Scenario          System  Median  Unit           Min    Max  Ratio
                plain             belfry   4,000  events/s     1,000  9,000  2.00 x peer
                plain             peer     2,000  events/s     1,500  2,500
                safe              belfry   1,000  events/s     1,000  1,000  0.25 x its plain
                allocation-plain  belfry    56.3  bytes/event   56.3   56.3
                """);
    }

    @Test
    void aPageGetsItsTableAndChartAndKeepsItsText(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("speed.md"), "Before\n<!-- figures -->\nOld\n<!-- end of figures -->\nAfter\n");

        FiguresPage.at(file).write(report, "From here.");

        assertThat(Files.readString(file))
                .startsWith("Before\n<!-- figures -->\nFrom here.\n")
                .contains("(speed.svg)", "| plain | belfry | 4,000 | events/s | 1,000 | 9,000 | 2.00 x peer |")
                .doesNotContain("Old")
                .endsWith("<!-- end of figures -->\nAfter\n");
        NodeList boxes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("speed.svg").toFile())
                .getElementsByTagName("rect");
        assertThat(boxes.getLength()).as("the background and two bars").isEqualTo(3);
        assertThat(width(boxes, 1) / width(boxes, 2)).isBetween(1.99, 2.01);
    }

    private static double width(NodeList boxes, int index) {
        return Double.parseDouble(((Element) boxes.item(index)).getAttribute("width"));
    }
}
