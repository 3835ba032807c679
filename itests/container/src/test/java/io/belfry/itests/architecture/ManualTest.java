package io.belfry.itests.architecture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the code. */
class ManualTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    @Test
    void eachSentenceOfTheGuaranteesNamesATestThatExists() throws IOException {
        List<String> rows = Files.readAllLines(ROOT.resolve("docs/guarantees.md")).stream()
                .filter(line -> !line.matches("|#.*|\\|---.*|\\| Promise \\| Test \\|"))
                .dropWhile(line -> !line.startsWith("|"))
                .toList();
        // Several modules may have a test class of one name.
        Map<String, String> tests = new HashMap<>();
        for (Path file : sources("Test.java")) {
            tests.merge(file.getFileName().toString(), Files.readString(file), String::concat);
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
    void everyLinkToAFileLeadsToOne() throws IOException {
        assertThat(sources(".md"))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(Pattern.compile("]\\((?!http)([^)#]+)")
                                .matcher(Files.readString(page))
                                .results())
                        .allSatisfy(link ->
                                assertThat(page.resolveSibling(link.group(1))).exists()));
    }

    @Test
    void theApplicationInTheReadmeCompiles(@TempDir Path folder) throws IOException {
        MatchResult sample = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve("README.md")))
                .results()
                .findFirst()
                .orElseThrow();
        Path source = Files.writeString(folder.resolve("PathRepair.java"), sample.group(1));
        var messages = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, null, messages, "-proc:none", source.toString());

        assertThat(status).as(messages.toString(UTF_8)).isZero();
    }

    private static List<Path> sources(String suffix) throws IOException {
        List<Path> found = new ArrayList<>();
        collect(ROOT, suffix, found);
        return found;
    }

    private static void collect(Path folder, String suffix, List<Path> found) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(suffix)) {
                    found.add(entry);
                } else if (Files.isDirectory(entry) && !name.matches("target|\\..*")) {
                    collect(entry, suffix, found);
                }
            }
        }
    }
}
