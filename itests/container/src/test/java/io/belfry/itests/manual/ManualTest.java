package io.belfry.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to itself and to the sources. */
class ManualTest {
    @Test
    void eachSentenceOfTheGuaranteesNamesATestThatExists() {
        List<String> rows = Checkout.read("docs/contributing/promises.md")
                .lines()
                .filter(line -> !line.matches("|#.*|\\|---.*|\\| Promise \\| Test \\|"))
                .dropWhile(line -> !line.startsWith("|"))
                .toList();
        // Several modules may have a test class of one name.
        Map<String, String> tests = new HashMap<>();
        for (Path file : Checkout.sources("Test.java")) {
            tests.merge(file.getFileName().toString(), Checkout.read(file), String::concat);
        }

        assertThat(rows).hasSizeGreaterThan(40).allSatisfy(row -> {
            Matcher cells =
                    Pattern.compile("\\| (.+)\\. \\| `(\\w+)` `(\\w+)` \\|").matcher(row);
            assertThat(cells.matches()).as(row).isTrue();
            assertThat(cells.group(1)).doesNotContain(". ");
            assertThat(tests.get(cells.group(2) + ".java").contains("void " + cells.group(3) + "("))
                    .as(row)
                    .isTrue();
        });
    }

    @Test
    void everyLinkLeadsToAFileOrAHeading() {
        assertThat(ManualPage.all()).isNotEmpty().allSatisfy(page -> {
            for (String link : page.links()) {
                if (link.contains("#")) {
                    assertThat(page.follow(link).text()).isNotBlank();
                } else {
                    assertThat(page.file().resolveSibling(link)).exists();
                }
            }
        });
    }

    @Test
    void theReadmeOrTheContributorsPageLeadsToEveryPage() {
        assertThat(List.of("README.md", "CONTRIBUTING.md"))
                .flatMap(name -> ManualPage.named(name).links())
                .containsAll(ManualPage.all().stream()
                        .map(ManualPage::toString)
                        .filter(name -> name.startsWith("docs/"))
                        .toList());
    }

    @Test
    void everyReasonForADropHasAdvice() {
        assertThat(ManualPage.named("docs/how-to/troubleshooting.md").find("`(dropped\\.[a-z-]+)`"))
                .hasSameElementsAs(Stream.of(Counter.values())
                        .filter(Counter::isDrop)
                        .map(Counter::word)
                        .toList());
    }

    @Test
    void theManualAndTheStarterNameThisVersion() {
        String version =
                ManualPage.named("pom.xml").find("<version>(.*)</version>").get(0);

        assertThat(ManualPage.all())
                .flatMap(page -> page.find("belfry(?:-[a-z]+)*-(\\d+\\.\\d+\\.\\d+(?:-SNAPSHOT)?)"))
                .containsOnly(version);
        assertThat(ManualPage.all())
                .flatMap(page -> page.find("<artifactId>belfry-\\w+</artifactId>\\s*<version>(.*?)<"))
                .containsOnly(version);
        assertThat(ManualPage.named("operations/container/pom.xml").find("<version>(.*)</version>"))
                .startsWith(version);
        assertThat(ManualPage.named("operations/container/chart/Chart.yaml").find("(?m)^(?:v|appV)ersion: (.*)"))
                .containsExactly(version, version);
        assertThat(Checkout.read("starter/pom.xml")).contains("<belfry.version>" + version + "<");
    }
}
