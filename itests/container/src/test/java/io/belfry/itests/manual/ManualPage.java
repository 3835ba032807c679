package io.belfry.itests.manual;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file, or one section of it. */
public record ManualPage(Path file, String text) {
    private static final String FENCE = "(?ms)^```(\\w*)\n(.*?)^```$";

    /** Its name starts from the root. */
    public static ManualPage named(String name) {
        return at(Checkout.ROOT.resolve(name));
    }

    public static List<ManualPage> all() {
        return Checkout.sources(".md").stream().map(ManualPage::at).toList();
    }

    /** The page or the section that a link from this page leads to. */
    public ManualPage follow(String link) {
        String[] parts = link.split("#", 2);
        ManualPage page =
                at(parts[0].isEmpty() ? file : file.resolveSibling(parts[0]).normalize());
        if (parts.length == 1) {
            return page;
        }
        return Stream.of(page.text.replaceAll(FENCE, "").split("(?m)^#+ ", -1))
                .filter(section -> anchorOf(section).equals(parts[1]))
                .map(section -> new ManualPage(page.file, section))
                .findFirst()
                .orElseThrow(() -> new AssertionError(this + " links to " + link + ", and there is no such heading"));
    }

    /** Where its links to the project's own files lead. */
    public List<String> links() {
        return find("]\\((?!https?:)([^)]+)\\)");
    }

    /** The cells of each row of its first table, below the head and without backticks. */
    public List<List<String>> firstTable() {
        return text.lines()
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> Stream.of(line.replace("`", "").split("(?<!\\\\)\\|"))
                        .skip(1)
                        .map(String::strip)
                        .toList())
                .toList();
    }

    /** The first group of each match. */
    public List<String> find(String pattern) {
        return matches(pattern).map(match -> match.group(1)).toList();
    }

    List<String> samplesIn(String language) {
        return matches(FENCE)
                .filter(fence -> fence.group(1).equals(language))
                .map(fence -> fence.group(2))
                .toList();
    }

    @Override
    public String toString() {
        return Checkout.ROOT.relativize(file).toString();
    }

    private Stream<MatchResult> matches(String pattern) {
        return Pattern.compile(pattern).matcher(text).results();
    }

    private static ManualPage at(Path file) {
        return new ManualPage(file, Checkout.read(file));
    }

    /** As GitHub makes it of the heading. */
    private static String anchorOf(String section) {
        String heading = section.lines().findFirst().orElse("");
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }
}
