package io.belfry.shell.output;

import io.belfry.model.internal.Text;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.karaf.shell.support.table.ShellTable;

/** A table whose text is escaped for terminals. Unformatted, it is for scripts: no heading or padding, plain digits, tabs between cells. */
public final class TextTable {
    private final ShellTable table = new ShellTable();
    private final List<List<String>> rows = new ArrayList<>();
    private final boolean formatted;

    /** Starts without columns. */
    public TextTable(boolean formatted) {
        this.formatted = formatted;
    }

    /** Adds columns that are aligned left. */
    public TextTable text(String... headings) {
        for (String heading : headings) {
            table.column(Text.inert(heading));
        }
        return this;
    }

    /** Adds columns that are aligned right. */
    public TextTable figures(String... headings) {
        for (String heading : headings) {
            table.column(Text.inert(heading)).alignRight();
        }
        return this;
    }

    /** Returns a number as this table writes it. */
    public String number(long value) {
        return formatted ? Text.number(value) : Long.toString(value);
    }

    /** Adds a row. */
    public void row(List<String> cells) {
        rows.add(cells.stream().map(Text::inert).toList());
    }

    /** Prints the table, once. */
    public void print(PrintStream out) {
        if (formatted) {
            rows.forEach(cells -> table.addRow().addContent(new ArrayList<Object>(cells)));
            table.print(out);
        } else {
            rows.forEach(cells -> out.println(String.join("\t", cells)));
        }
    }
}
