package io.belfry.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown file whose figures stand between two marks. Its chart is the SVG file of the same name. */
public record FiguresPage(Path file) {
    private static final String START = "<!-- figures -->";
    private static final String END = "<!-- end of figures -->";

    /** Throws an {@link IllegalArgumentException} if the marks are missing. */
    public static FiguresPage at(Path file) {
        try {
            String text = Files.readString(file);
            if (!text.contains(START) || text.indexOf(END) < text.indexOf(START)) {
                throw new IllegalArgumentException(file + " needs the line " + START + ", and after it " + END + ".");
            }
            return new FiguresPage(file);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e + ".", e);
        }
    }

    public void write(BenchReport report, String origin) throws IOException {
        String chart = file.getFileName().toString().replaceFirst("\\.md$", "") + ".svg";
        Files.writeString(file.resolveSibling(chart), Chart.of(report));
        String text = Files.readString(file);
        Files.writeString(
                file,
                text.substring(0, text.indexOf(START)) + START + "\n" + origin + "\n\n![Belfry beside its peers]("
                        + chart.replace(" ", "%20") + ")\n\n" + report.markdown() + "\n"
                        + text.substring(text.indexOf(END)));
    }
}
